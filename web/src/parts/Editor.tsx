import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { unreachable, type ServerError } from "../server/http";
import type { LivePage } from "../server/livePage";
import { Problem } from "./States";

/** A Markdown editor, whose code is fetched when it is first needed. */
export function Editor({ label, page }: { label: string; page: LivePage }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<ServerError>();
  useEffect(() => {
    const mounting = import("./codemirror").then(
      ({ mountEditor }) => host.current && mountEditor(host.current, label, page.shared),
      () => setError(unreachable()),
    );
    return () => void mounting.then((unmount) => unmount?.());
  }, []);
  if (error) return <Problem error={error} retry={() => location.reload()} />;
  return <div ref={host} class="editor" />;
}
