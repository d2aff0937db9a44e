import type { VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { ItemDetails } from "../../parts/Items";
import { Loaded, Notices } from "../../parts/States";
import { replace, to } from "../../route";
import { useReply } from "../../server/hooks";
import { Evidence, Rivals } from "./Evidence";
import { History } from "./History";
import { Rulings } from "./Rulings";

export function FactView({ id }: { id: string }): VNode {
  const shown = useReply("show", { id });
  const versions = useReply("fact", { action: "history", id });
  return (
    <>
      <Heading title="Fact" up={["All facts", to(["facts"])]} />
      <Loaded query={shown}>
        {(fact) => (
          <>
            <section class="card stack" aria-label="The fact">
              <p class="statement as-written" dir="auto">
                {fact.text}
              </p>
              <ItemDetails item={fact} />
              <Rivals rivals={fact.rivals} />
              <Rulings
                fact={fact}
                onRuled={(newId) => replace(to(["facts", newId]))}
                exit={to(["facts"])}
              />
            </section>
            <Notices notices={fact.notices} />
            <section class="stack tight">
              <h2 class="label">It rests on</h2>
              <Evidence fact={fact} versions={versions.reply?.history} />
            </section>
            <section class="stack tight">
              <h2 class="label">History</h2>
              <Loaded query={versions}>
                {({ history }) => <History versions={history} current={fact.id} />}
              </Loaded>
            </section>
          </>
        )}
      </Loaded>
    </>
  );
}
