import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { unreachable, type ServerError } from "../server/http";
import { Problem } from "./States";

export interface EditorProps {
  label: string;
  initial: string;
  onChange: (text: string) => void;
}

/** A Markdown editor, whose code is fetched when it is first needed. */
export function Editor(props: EditorProps): VNode {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const [error, setError] = useState<ServerError>();
  latest.current = props;
  useEffect(() => {
    const onChange = (text: string): void => latest.current.onChange(text);
    const mounting = import("./codemirror").then(
      ({ mountEditor }) => host.current && mountEditor(host.current, { ...props, onChange }),
      () => setError(unreachable()),
    );
    return () => void mounting.then((view) => view?.destroy());
  }, []);
  if (error) return <Problem error={error} retry={() => location.reload()} />;
  return <div ref={host} class="editor" />;
}
