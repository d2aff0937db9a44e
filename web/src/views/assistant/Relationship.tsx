import { Handshake, Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Empty, Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import type { Entry } from "../../server/assistant";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { capitalised, date, dateAndTime } from "../../text/format";

const KINDS = ["commitment", "milestone", "phrase", "correction", "repair"];

const isOwed = (entry: Entry): boolean => entry.kind === "commitment" && entry.is_open;

function EntryDialog({ onClose }: { onClose: () => void }): VNode {
  const [kind, setKind] = useState("commitment");
  const save = async (field: (name: string) => string): Promise<void> => {
    // The field is in the browser's time zone, which need not be the server's.
    const due = field("due") && new Date(field("due")).toISOString();
    announce(
      "Added.",
      (await change("assistant note", { kind, text: field("text"), due })).notices,
    );
  };
  return (
    <FormDialog title="Add to the record" submit="Add" onSubmit={save} onClose={onClose}>
      <Field label="Kind">
        <select value={kind} onChange={(event) => setKind(event.currentTarget.value)}>
          {KINDS.map((each) => (
            <option key={each} value={each}>
              {capitalised(each)}
            </option>
          ))}
        </select>
      </Field>
      <Field label="What">
        <textarea name="text" rows={3} required dir="auto" />
      </Field>
      {kind === "commitment" && (
        <Field label="Due" hint="Optional. A reminder appears in the chat at that time.">
          <input type="datetime-local" name="due" />
        </Field>
      )}
    </FormDialog>
  );
}

function Entries({ label, entries }: { label: string; entries: Entry[] }): VNode | null {
  const action = useAction();
  if (entries.length === 0) return null;
  return (
    <section class="stack tight">
      <h2 class="label">{label}</h2>
      <ul class="rows wordy" aria-label={label}>
        {entries.map((entry) => (
          <li key={entry.id} class="with-action">
            <div class="row">
              <span class="said as-written" dir="auto">
                {entry.text}
              </span>
              <Details
                parts={[
                  capitalised(entry.kind),
                  entry.due ? `Due ${dateAndTime(entry.due)}` : date(entry.time),
                ]}
              >
                {entry.kind === "commitment" && !entry.is_open && <span class="badge">Done</span>}
              </Details>
            </div>
            {isOwed(entry) && (
              <button onClick={() => action.run(() => change("assistant done", { id: entry.id }))}>
                Mark done
              </button>
            )}
          </li>
        ))}
      </ul>
      <Problem error={action.error} />
    </section>
  );
}

export function Relationship(): VNode {
  const [isAdding, setAdding] = useState(false);
  const add = (
    <button onClick={() => setAdding(true)}>
      <Plus />
      Add an entry
    </button>
  );
  return (
    <>
      <Loaded query={useReply("assistant record")}>
        {({ entries }) => {
          const newest = entries.toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time));
          return entries.length === 0 ? (
            <Empty icon={Handshake} title="Nothing on the record yet">
              <p>Commitments, milestones, shared phrases, corrections and repairs are kept here.</p>
              {add}
            </Empty>
          ) : (
            <>
              <div class="actions">{add}</div>
              <Entries label="Open commitments" entries={newest.filter(isOwed)} />
              <Entries label="So far" entries={newest.filter((entry) => !isOwed(entry))} />
            </>
          );
        }}
      </Loaded>
      {isAdding && <EntryDialog onClose={() => setAdding(false)} />}
    </>
  );
}
