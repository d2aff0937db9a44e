import { Check, Scale } from "lucide-preact";
import type { VNode } from "preact";
import { Pager } from "../../parts/Frame";
import { ItemSummary, linkTo } from "../../parts/Items";
import { Empty, Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { numberOption } from "../../route";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import type { Item } from "../../server/replies";

const PER_PAGE = 10;

function Contest({ facts }: { facts: Item[] }): VNode {
  const action = useAction();
  const confirm = ({ id }: Item): void =>
    action.run(async () => {
      const { notices } = await change("fact", { action: "confirm", id });
      announce("Confirmed. Its rivals are now part of its history.", notices);
    });
  return (
    <section class="contest">
      <h3>
        <Scale />
        These cannot all be true
      </h3>
      <ul class="rows">
        {facts.map((fact) => (
          <li key={fact.id} class="with-action">
            <a class="row" href={linkTo(fact)}>
              <ItemSummary item={fact} />
            </a>
            <button aria-disabled={action.isBusy} onClick={() => confirm(fact)}>
              <Check />
              This is right
            </button>
          </li>
        ))}
      </ul>
      <Problem error={action.error} />
    </section>
  );
}

export function Contests(): VNode {
  const offset = numberOption("offset");
  const contests = useReply("review contested", { all: offset > 0 });
  return (
    <Loaded query={contests}>
      {({ entries, total }) =>
        total === 0 ? (
          <Empty icon={Scale} title="No contradictions">
            <p>When facts conflict and their order is unclear, they wait here for you.</p>
          </Empty>
        ) : (
          <section class="stack tight">
            {" "}
            <h2 class="label">Contradictions to settle</h2>
            {entries.slice(offset, offset + PER_PAGE).map(({ facts }) => (
              <Contest key={facts[0]?.id} facts={facts} />
            ))}
            <Pager total={total} size={PER_PAGE} />{" "}
          </section>
        )
      }
    </Loaded>
  );
}
