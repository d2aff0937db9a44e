import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Pager } from "../../parts/Frame";
import { Details, Excerpt, ItemSummary, linkTo } from "../../parts/Items";
import { Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { to } from "../../route";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { capitalised, number } from "../../text/format";
import { Proposals } from "../assistant/Proposals";
import { Contests } from "../facts/Contests";
import { askToForget } from "../forget/ForgetDialog";

const PER_PAGE = 10;

function Flagged(): VNode {
  const [offset, setOffset] = useState(0);
  const flagged = useReply("list", { flagged: true, newest: true, offset, limit: PER_PAGE });
  const action = useAction();
  const clear = (id: string): void =>
    action.run(async () =>
      announce("Agents may now read it.", (await change("unflag", { ids: [id] })).notices),
    );
  return (
    <section class="stack tight">
      <h2 class="label">Flagged as an order to a model</h2>
      <Loaded query={flagged}>
        {({ items, total }) =>
          total === 0 ? (
            <p class="muted">Nothing is flagged.</p>
          ) : (
            <>
              <p class="muted small">
                No agent is given these until you have read and allowed them.
              </p>
              <ul class="rows" aria-label="Flagged items">
                {items.map((item) => (
                  <li key={item.id} class="with-action">
                    <a class="row" href={linkTo(item)}>
                      <ItemSummary item={item} />
                    </a>
                    <button onClick={() => clear(item.id)}>Allow</button>
                    <button onClick={() => askToForget({ ids: [item.id] })}>Forget</button>
                  </li>
                ))}
              </ul>
              <Pager total={total} size={PER_PAGE} offset={offset} onTurn={setOffset} />
            </>
          )
        }
      </Loaded>
      <Problem error={action.error} />
    </section>
  );
}

function Stopped(): VNode {
  const rejected = useReply("review rejected");
  return (
    <section class="stack tight">
      <h2 class="label">Claims that their source did not support</h2>
      <Loaded query={rejected}>
        {({ entries, total }) =>
          total === 0 ? (
            <p class="muted">None has had to be stopped.</p>
          ) : (
            <details>
              <summary>
                {number(total)} stopped before becoming a fact. Show the latest{" "}
                {number(entries.length)}
              </summary>
              <ul class="rows">
                {entries.map(({ id, text, reason, sources }) => (
                  <li key={id}>
                    <a class="row" href={to(["item", sources[0] ?? id])}>
                      <span class="said" dir="auto">
                        <Excerpt text={text} />
                      </span>
                      <Details parts={[capitalised(reason)]} />
                    </a>
                  </li>
                ))}
              </ul>
            </details>
          )
        }
      </Loaded>
    </section>
  );
}

export function Reviews(): VNode {
  return (
    <>
      <Contests />
      <Proposals />
      <Flagged />
      <Stopped />
    </>
  );
}
