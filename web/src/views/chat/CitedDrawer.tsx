import type { VNode } from "preact";
import { Dialog } from "../../parts/Dialog";
import { Excerpt, ItemDetails, linkTo } from "../../parts/Items";
import { Loaded } from "../../parts/States";
import { here, replace, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Shown } from "../../server/replies";
import { Evidence, Rivals } from "../facts/Evidence";

const QUOTED_LENGTH = 1500;

function Cited({ item }: { item: Shown }): VNode {
  const page = item.kind === "page" && item.title;
  return (
    <>
      <section class="card stack tight">
        {item.title && <h3 dir="auto">{item.title}</h3>}
        <p class="said as-written" dir="auto">
          <Excerpt text={item.text} length={QUOTED_LENGTH} />
        </p>
        <ItemDetails item={item} withKind />
        {item.replaced_by[0] && (
          <p class="since">
            Since then: <bdi>{item.replaced_by[0].text}</bdi>
          </p>
        )}
        <Rivals rivals={item.rivals} />
      </section>
      <a href={page ? to(["wiki", page]) : linkTo(item)}>
        Open the {item.conversation ? "conversation" : item.kind}
      </a>
      {item.kind === "fact" && (
        <section class="stack tight">
          <h3 class="label">What it rests on</h3>
          <Evidence fact={item} />
        </section>
      )}
    </>
  );
}

function Drawer({ id }: { id: string }): VNode {
  const shown = useReply("show", { id });
  return (
    <Dialog title="Source" isDrawer onClose={() => replace(here({ source: null }))}>
      <Loaded query={shown}>{(item) => <Cited item={item} />}</Loaded>
    </Dialog>
  );
}

/** Opens when the URL has the option `source`. */
export function CitedDrawer(): VNode | null {
  const id = route.value.options.source;
  return id ? <Drawer key={id} id={id} /> : null;
}
