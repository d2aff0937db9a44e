import type { VNode } from "preact";
import { Dialog } from "../../parts/Dialog";
import { ItemDetails, linkTo } from "../../parts/Items";
import { Loaded } from "../../parts/States";
import { here, replace, route } from "../../route";
import { useReply } from "../../server/hooks";
import { Evidence, Rivals } from "./Evidence";
import { Rulings } from "./Rulings";

function Source({ id }: { id: string }): VNode {
  const shown = useReply("show", { id });
  const versions = useReply("fact", { action: "history", id }).reply?.history;
  const closed = here({ fact: null });
  return (
    <Dialog title="What this rests on" isDrawer onClose={() => replace(closed)}>
      <Loaded query={shown}>
        {(fact) => (
          <>
            <Evidence fact={fact} versions={versions} />
            <section class="card stack tight">
              <h3 class="label">The fact</h3>
              <p class="said as-written" dir="auto">
                {fact.text}
              </p>
              <ItemDetails item={fact} />
              <Rivals rivals={fact.rivals} />
              <Rulings fact={fact} onRuled={() => replace(closed)} exit={closed} />
            </section>
            <a href={linkTo(fact)}>See its history</a>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Opens beside any view whose URL has the option `fact`. */
export function SourceDrawer(): VNode | null {
  const id = route.value.options.fact;
  return id ? <Source key={id} id={id} /> : null;
}
