import { Merge, Pencil, Split } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Pager } from "../../parts/Frame";
import { Excerpt } from "../../parts/Items";
import { Loaded } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { replace } from "../../route";
import { change, type Input } from "../../server/call";
import { useReply, useSettled } from "../../server/hooks";
import { ServerError } from "../../server/http";
import { linkToEntity } from "./dates";

const FACTS_AT_A_TIME = 20;

interface Subject {
  name: string;
  aliases: string[];
}

type DialogProps = Subject & { onClose: () => void };

async function changeEntity(input: Input, done: string): Promise<void> {
  const { name, notices } = await change("entity", input);
  announce(done, notices);
  replace(linkToEntity(name));
}

function RenameDialog({ name, onClose }: DialogProps): VNode {
  return (
    <FormDialog
      title="Rename"
      submit="Rename"
      onSubmit={(field) =>
        changeEntity({ action: "rename", name, other: field("other") }, "Renamed.")
      }
      onClose={onClose}
    >
      <Field label="New name" hint="Its facts keep their words, and its wiki page follows.">
        <input type="text" name="other" required dir="auto" defaultValue={name} />
      </Field>
    </FormDialog>
  );
}

function MergeDialog({ name, onClose }: DialogProps): VNode {
  const [typed, setTyped] = useState("");
  const others =
    useReply("graph", { matching: useSettled(typed.trim(), 150) }).reply?.entities ?? [];
  const listId = useId();
  return (
    <FormDialog
      title="Merge"
      submit="Merge"
      onSubmit={(field) =>
        changeEntity({ action: "merge", name, other: field("other") }, "Merged.")
      }
      onClose={onClose}
    >
      <Field
        label={`${name} is the same as`}
        hint="They become one, under that name. Splitting undoes it."
      >
        <input
          type="text"
          name="other"
          required
          dir="auto"
          list={listId}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </Field>
      <datalist id={listId}>
        {others.map(
          (other) => other.name !== name && <option key={other.name} value={other.name} />,
        )}
      </datalist>
    </FormDialog>
  );
}

function FactChoice(props: {
  name: string;
  chosen: string[];
  onChoose: (ids: string[]) => void;
}): VNode {
  const { name, chosen, onChoose } = props;
  const [offset, setOffset] = useState(0);
  const known = useReply("graph", { entity: name, past: true, all: true });
  const toggle = (id: string): void =>
    onChoose(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <fieldset>
      <legend>The facts that are about the other one</legend>
      <Loaded query={known}>
        {({ facts }) => (
          <>
            <div class="choices">
              {facts.slice(offset, offset + FACTS_AT_A_TIME).map(({ id, text }) => (
                <label key={id} class="check">
                  <input
                    type="checkbox"
                    checked={chosen.includes(id)}
                    onChange={() => toggle(id)}
                  />
                  <bdi>
                    <Excerpt text={text} />
                  </bdi>
                </label>
              ))}
            </div>
            <Pager total={facts.length} size={FACTS_AT_A_TIME} offset={offset} onTurn={setOffset} />
          </>
        )}
      </Loaded>
    </fieldset>
  );
}

function SplitDialog({ name, aliases, onClose }: DialogProps): VNode {
  const [alias, setAlias] = useState(aliases[0] ?? "");
  const [fact, setFacts] = useState<string[]>([]);
  const split = async (field: (name: string) => string): Promise<void> => {
    if (!alias && fact.length === 0) throw new ServerError("usage", "Choose one fact or more.");
    const parts = alias ? { name: alias } : { name, other: field("other"), fact };
    await changeEntity({ action: "split", ...parts }, "Split.");
  };
  return (
    <FormDialog title="Split" submit="Split" onSubmit={split} onClose={onClose}>
      {aliases.length > 0 && (
        <Field label="What to set apart">
          <select value={alias} onChange={(event) => setAlias(event.currentTarget.value)}>
            {aliases.map((each) => (
              <option key={each} value={each}>
                The name {each}
              </option>
            ))}
            <option value="">Some of its facts</option>
          </select>
        </Field>
      )}
      {!alias && (
        <>
          <Field label="The other one's name" hint="For two people or things that share a name.">
            <input type="text" name="other" required dir="auto" />
          </Field>
          <FactChoice name={name} chosen={fact} onChoose={setFacts} />
        </>
      )}
    </FormDialog>
  );
}

const ACTIONS = [
  { label: "Rename", Icon: Pencil, Form: RenameDialog },
  { label: "Merge", Icon: Merge, Form: MergeDialog },
  { label: "Split", Icon: Split, Form: SplitDialog },
];

export function EntityActions(subject: Subject): VNode {
  const [open, setOpen] = useState<(typeof ACTIONS)[number]>();
  return (
    <div class="actions">
      {ACTIONS.map((action) => (
        <button key={action.label} onClick={() => setOpen(action)}>
          <action.Icon />
          {action.label}
        </button>
      ))}
      {open && <open.Form {...subject} onClose={() => setOpen(undefined)} />}
    </div>
  );
}
