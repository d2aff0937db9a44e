import { Upload } from "lucide-preact";
import type { TargetedEvent, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { go, route, to } from "../../route";
import { dropped, picked } from "./files";
import { startImports } from "./queue";

/** Files may be dropped on any view. */
export function DropAnywhere(): VNode | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    let depth = 0;
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth = Math.max(0, depth - 1);
      if (event.type === "drop") {
        depth = 0;
        startImports(dropped(event.dataTransfer));
        if (route.peek().path[0] !== "welcome") go(to(["import"]));
      }
      setOver(depth > 0);
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isOver ? <div class="drop-veil">Drop to import</div> : null;
}

function onPick({ currentTarget }: TargetedEvent<HTMLInputElement>): void {
  startImports(picked([...(currentTarget.files ?? [])]));
  currentTarget.value = "";
}

export function DropZone(): VNode {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  useEffect(() => folder.current?.setAttribute("webkitdirectory", ""), []);
  return (
    <div class="drop-zone">
      <Upload />
      <p class="strong">Drop an export, a folder of notes, or any file</p>
      <p class="muted small">Zips need no unpacking. Nothing leaves your machines.</p>
      <div class="actions">
        <button class="primary" onClick={() => files.current?.click()}>
          Choose files
        </button>
        <button onClick={() => folder.current?.click()}>Choose a folder</button>
      </div>
      <input ref={files} type="file" multiple hidden onChange={onPick} />
      <input ref={folder} type="file" hidden onChange={onPick} />
    </div>
  );
}
