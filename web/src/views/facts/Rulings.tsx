import { Check, Pencil, Trash2, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { go, to } from "../../route";
import { change, type Input } from "../../server/call";
import { useAction } from "../../server/hooks";
import type { Shown } from "../../server/replies";
import { askToForget } from "../forget/ForgetDialog";

const OUTCOMES = {
  stored: "Remembered.",
  duplicate: "That was already known.",
  updated: "Remembered. It replaces an earlier fact.",
  contested: "Remembered, but it conflicts with another fact.",
};

export function AddFactDialog({ onClose }: { onClose: () => void }): VNode {
  const remember = async (field: (name: string) => string): Promise<void> => {
    const reply = await change("remember", { text: field("text"), at: field("at") });
    announce(OUTCOMES[reply.outcome], reply.notices);
    go(to(["facts", reply.id]));
  };
  return (
    <FormDialog title="Add a fact" submit="Remember" onSubmit={remember} onClose={onClose}>
      <Field
        label="The fact"
        hint="One sentence that stands alone. If it changes an older fact, it replaces that one."
      >
        <textarea name="text" rows={3} required dir="auto" />
      </Field>
      <Field label="True since" hint="Now, unless you say.">
        <input type="date" name="at" />
      </Field>
    </FormDialog>
  );
}

interface RulingsProps {
  fact: Shown;
  /** A ruling makes a new version of the fact, with an id of its own. */
  onRuled: (id: string) => void;
  /** Where to go once it is forgotten. */
  exit: string;
}

export function Rulings({ fact, onRuled, exit }: RulingsProps): VNode {
  const [asking, setAsking] = useState<"correct" | "restore">();
  const action = useAction();
  const rule = async (input: Input, done: string): Promise<void> => {
    const { id, notices } = await change("fact", { id: fact.id, ...input });
    announce(done, notices);
    onRuled(id);
  };
  const isReplaced = fact.status === "superseded";
  const sources = fact.evidence.filter(({ kind }) => kind !== "fact").map(({ id }) => id);
  const close = (): void => setAsking(undefined);
  return (
    <>
      <div class="actions">
        {!isReplaced && (!fact.confirmed || fact.status === "contested") && (
          <button
            aria-disabled={action.isBusy}
            onClick={() => action.run(() => rule({ action: "confirm" }, "Confirmed."))}
          >
            <Check />
            Confirm
          </button>
        )}
        {isReplaced ? (
          !fact.restates?.length && (
            <button onClick={() => setAsking("restore")}>
              <Undo2 />
              Restore
            </button>
          )
        ) : (
          <button onClick={() => setAsking("correct")}>
            <Pencil />
            Correct
          </button>
        )}
        <button onClick={() => askToForget({ ids: [fact.id] }, { exit, sources })}>
          <Trash2 />
          Forget
        </button>
      </div>
      <Problem error={action.error} />
      {asking === "correct" && (
        <FormDialog
          title="Correct this fact"
          submit="Save correction"
          onSubmit={(field) => rule({ action: "correct", text: field("text") }, "Corrected.")}
          onClose={close}
        >
          <Field
            label="The right words"
            hint="For words that were never right. If something has changed since, add a new fact."
          >
            <textarea name="text" rows={4} required dir="auto" defaultValue={fact.text} />
          </Field>
        </FormDialog>
      )}
      {asking === "restore" && (
        <FormDialog
          title="Restore this fact"
          submit="Restore"
          onSubmit={(field) =>
            rule({ action: "restore", keep_both: Boolean(field("both")) }, "Restored.")
          }
          onClose={close}
        >
          <p>It will stand again, in place of what replaced it.</p>
          <label class="check">
            <input type="checkbox" name="both" />
            Keep both, since both are true
          </label>
        </FormDialog>
      )}
    </>
  );
}
