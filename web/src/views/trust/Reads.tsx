import { EyeOff } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Pager } from "../../parts/Frame";
import { Details, ItemList } from "../../parts/Items";
import { Empty, Loaded } from "../../parts/States";
import { here, numberOption, replace, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { AuditEntry } from "../../server/replies";
import { useStatus } from "../../server/status";
import { counted, dateAndTime } from "../../text/format";

const CALLS_AT_A_TIME = 50;
const ITEMS_AT_A_TIME = 20;
const VERBS = { read: "read", write: "stored", erase: "erased", manage: "changed" };

function ItemsOf({ entry: { ids, minds } }: { entry: AuditEntry }): VNode {
  const [offset, setOffset] = useState(0);
  const mind = useStatus().reply?.mind;
  const wanted = ids.slice(offset, offset + ITEMS_AT_A_TIME);
  const found = useReply("list", { item: wanted });
  const elsewhere = minds.filter((name) => name !== mind);
  return (
    <Loaded query={found}>
      {({ items }) => (
        <>
          {items.length > 0 && <ItemList items={items} label="The items" />}
          {items.length < wanted.length && (
            <p class="muted small">
              Not shown: {counted(wanted.length - items.length, "item")}, now forgotten or
              restricted
              {elsewhere.map((name) => (
                <>
                  , or in <a href={here({ mind: name })}>the mind “{name}”</a>
                </>
              ))}
              .
            </p>
          )}
          <Pager total={ids.length} size={ITEMS_AT_A_TIME} offset={offset} onTurn={setOffset} />
        </>
      )}
    </Loaded>
  );
}

function Call({ entry }: { entry: AuditEntry }): VNode {
  const [isOpen, setOpen] = useState(false);
  const { who, at, operation, effect, outcome, ids } = entry;
  const line = (
    <>
      <span>
        <bdi class="strong">{who}</bdi>{" "}
        {outcome === "ok" ? `${VERBS[effect]} ${counted(ids.length, "item")}` : "got nothing"}
      </span>
      <Details parts={[operation, dateAndTime(at)]}>
        {outcome !== "ok" && <span class="badge bad">{outcome.replaceAll("_", " ")}</span>}
      </Details>
    </>
  );
  if (ids.length === 0) return <li class="call">{line}</li>;
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary class="call">{line}</summary>
        {isOpen && <ItemsOf entry={entry} />}
      </details>
    </li>
  );
}

export function Reads(): VNode {
  const { who } = route.value.options;
  const limit = numberOption("calls") || CALLS_AT_A_TIME;
  const audit = useReply("audit", { who, agents: true, limit });
  return (
    <>
      <p class="muted small">
        {who ? (
          <>
            Only the calls of <bdi class="strong">{who}</bdi>.{" "}
            <a href={to(["trust", "reads"])}>Show everyone's</a>
          </>
        ) : (
          "Every call by an agent or a token, the newest first. What it asked is never kept."
        )}
      </p>
      <Loaded query={audit}>
        {({ entries }) =>
          entries.length === 0 ? (
            <Empty icon={EyeOff} title="No agent has read anything">
              <p>
                <code>keepstone connect</code> gives your agents this memory.
              </p>
            </Empty>
          ) : (
            <>
              <ul class="rows calls" aria-label="Calls">
                {entries.map((entry) => (
                  <Call key={entry.number} entry={entry} />
                ))}
              </ul>
              {entries.length >= limit && (
                <button class="more" onClick={() => replace(here({ calls: limit * 2 }))}>
                  Show earlier calls
                </button>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}
