import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { announce } from "../../parts/Toast";
import type { Identity } from "../../server/assistant";
import { change } from "../../server/call";

const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Null if there are none, since a key that is null is not sent. */
function missingFrom(others: string[], lines: string[]): string[] | null {
  const missing = [...new Set(lines)].filter((line) => !others.includes(line));
  return missing.length > 0 ? missing : null;
}

export function IdentityDialog(props: { identity: Identity; onClose: () => void }): VNode {
  const [old] = useState(props.identity);
  const save = async (field: (name: string) => string): Promise<void> => {
    const values = linesOf(field("values"));
    const boundaries = linesOf(field("boundaries"));
    const dropped = [missingFrom(values, old.values), missingFrom(boundaries, old.boundaries)];
    const changes = {
      name: field("name") === old.name ? null : field("name"),
      voice: field("voice") === old.voice ? null : field("voice"),
      value: missingFrom(old.values, values),
      boundary: missingFrom(old.boundaries, boundaries),
      drop: missingFrom(
        [],
        dropped.flatMap((lines) => lines ?? []),
      ),
    };
    if (Object.values(changes).every((changed) => changed === null)) return;
    const { identity, notices } = await change("assistant set", changes);
    announce(`Saved as version ${String(identity.version)}.`, notices);
  };
  return (
    <FormDialog title="Edit its identity" submit="Save" onSubmit={save} onClose={props.onClose}>
      <Field label="Name">
        <input type="text" name="name" required dir="auto" defaultValue={old.name} />
      </Field>
      <Field label="Voice" hint="How it speaks.">
        <textarea name="voice" rows={2} required dir="auto" defaultValue={old.voice} />
      </Field>
      <Field label="Values" hint="One on each line.">
        <textarea name="values" rows={4} dir="auto" defaultValue={old.values.join("\n")} />
      </Field>
      <Field label="Boundaries" hint="What it will not do. One on each line.">
        <textarea name="boundaries" rows={4} dir="auto" defaultValue={old.boundaries.join("\n")} />
      </Field>
    </FormDialog>
  );
}
