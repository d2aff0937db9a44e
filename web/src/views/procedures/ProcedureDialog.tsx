import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { announce } from "../../parts/Toast";
import { go, to } from "../../route";
import { change } from "../../server/call";
import type { Item } from "../../server/replies";

interface ProcedureDialogProps {
  /** The version that the form starts from, and the one that now stands. */
  old?: Item;
  replaces?: Item;
  onClose: () => void;
}

export function ProcedureDialog(props: ProcedureDialogProps): VNode {
  const [{ old, replaces }] = useState(props);
  const save = async (field: (name: string) => string): Promise<void> => {
    const { id, notices } = await change("remember", {
      kind: "procedure",
      trigger: field("trigger"),
      text: field("text"),
      supersedes: replaces && [replaces.id],
      project: old?.project,
      privacy: old?.privacy,
      importance: old?.importance,
    });
    announce("Saved.", notices);
    go(to(["procedures", id]));
  };
  return (
    <FormDialog
      title={old ? "Edit the procedure" : "New procedure"}
      submit="Save"
      onSubmit={save}
      onClose={props.onClose}
    >
      <Field label="Called for by" hint="What you would ask for, such as “send an invoice”.">
        <input
          type="text"
          name="trigger"
          required={!old}
          dir="auto"
          defaultValue={old?.trigger ?? ""}
        />
      </Field>
      <Field
        label="Steps"
        hint="A numbered line for each. Put what varies in braces, as in {client}."
      >
        <textarea name="text" rows={9} required dir="auto" defaultValue={old?.text ?? ""} />
      </Field>
    </FormDialog>
  );
}
