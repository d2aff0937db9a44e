import { ListOrdered, Pencil, Plus, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Heading, Pager } from "../../parts/Frame";
import { ItemDetails, ItemList } from "../../parts/Items";
import { Empty, Loaded } from "../../parts/States";
import { numberOption, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Item } from "../../server/replies";
import { History } from "../facts/History";
import { askToForget } from "../forget/ForgetDialog";
import { ProcedureDialog } from "./ProcedureDialog";

const PER_PAGE = 40;

function AllProcedures(): VNode {
  const [isAdding, setAdding] = useState(false);
  const offset = numberOption("offset");
  const listed = useReply("list", {
    kind: "procedure",
    newest: true,
    standing: true,
    offset,
    limit: PER_PAGE,
  });
  return (
    <>
      <Heading
        title="Procedures"
        about="How you do things. An agent is given one when it is called for."
      >
        <button onClick={() => setAdding(true)}>
          <Plus />
          New procedure
        </button>
      </Heading>
      <Loaded query={listed}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty icon={ListOrdered} title="No procedures yet">
              <p>Write down how you cut a release or send an invoice, and every agent will know.</p>
            </Empty>
          ) : (
            <>
              <ItemList items={items} label="Procedures" />
              <Pager total={total} size={PER_PAGE} />
            </>
          )
        }
      </Loaded>
      {isAdding && <ProcedureDialog onClose={() => setAdding(false)} />}
    </>
  );
}

/** The whole text, since there may be words between the steps. Its slots are marked. */
function Steps({ procedure: { text, steps = [], slots = [] } }: { procedure: Item }): VNode {
  const marked = (words: string): (VNode | string)[] =>
    words
      .split(/(\{+[^{}\n]+\}+)/)
      .map((part, n) =>
        slots.includes(part.replace(/[{}]/g, "")) && n % 2 ? <var key={n}>{part}</var> : part,
      );
  const rest = steps.reduce((left, step) => left.replace(step, ""), text);
  if (steps.length === 0 || /\p{L}/u.test(rest)) {
    return (
      <p class="said as-written" dir="auto">
        {marked(text)}
      </p>
    );
  }
  return (
    <ol class="steps said" aria-label="Steps">
      {steps.map((step, n) => (
        <li key={n} class="as-written" dir="auto">
          {marked(step)}
        </li>
      ))}
    </ol>
  );
}

function OneProcedure({ id }: { id: string }): VNode {
  const [isEditing, setEditing] = useState(false);
  const versions = useReply("fact", { action: "history", id });
  const history = versions.reply?.history ?? [];
  const procedure = history.find((version) => version.id === versions.reply?.id);
  const newest = history.findLast(({ status }) => status !== "superseded");
  const all = to(["procedures"]);
  return (
    <>
      <Heading title={procedure?.trigger ?? "Procedure"} up={["All procedures", all]}>
        {procedure && (
          <>
            <button onClick={() => setEditing(true)}>
              <Pencil />
              Edit
            </button>
            <button
              onClick={() =>
                askToForget({ ids: history.map((version) => version.id) }, { exit: all })
              }
            >
              <Trash2 />
              Forget
            </button>
          </>
        )}
      </Heading>
      <Loaded query={versions}>
        {() =>
          procedure && (
            <>
              <section class="card stack" aria-label="The procedure">
                <Steps procedure={procedure} />
                <ItemDetails item={procedure} />
              </section>
              {history.length > 1 && (
                <section class="stack tight">
                  <h2 class="label">History</h2>
                  <History versions={history} current={procedure.id} />
                </section>
              )}
            </>
          )
        }
      </Loaded>
      {isEditing && (
        <ProcedureDialog old={procedure} replaces={newest} onClose={() => setEditing(false)} />
      )}
    </>
  );
}

export function ProceduresView({ path: [id] }: { path: string[] }): VNode {
  return id ? <OneProcedure id={id} /> : <AllProcedures />;
}
