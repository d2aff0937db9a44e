import type { VNode } from "preact";
import { PageEditor } from "./PageEditor";
import { PageHistory } from "./PageHistory";
import { PageView } from "./PageView";
import { WikiIndex } from "./WikiIndex";

export function WikiView({ path: [name, use] }: { path: string[] }): VNode {
  if (!name) return <WikiIndex />;
  if (use === "edit") return <PageEditor name={name} />;
  return use === "history" ? <PageHistory name={name} /> : <PageView name={name} />;
}
