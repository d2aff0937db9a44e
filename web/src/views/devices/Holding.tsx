// What a device may hold: in words, and as the fields of a form.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field } from "../../parts/Dialog";
import type { Input } from "../../server/call";
import type { Device } from "../../server/devices";
import { ServerError } from "../../server/http";
import { capitalised } from "../../text/format";

const CLASSES = ["restricted", "private", "shareable", "public"];
const OPEN_CLASSES = ["shareable", "public"];
const words = new Intl.ListFormat("en-GB");

export function whatItHolds({ classes, projects, has_actuators }: Device): string {
  const chosen = classes.length > 0 ? classes : CLASSES;
  const held = has_actuators ? chosen.filter((name) => OPEN_CLASSES.includes(name)) : classes;
  if (has_actuators && held.length === 0) return "Holds only what it wrote";
  if (held.length + projects.length === 0) return "Holds everything";
  const of = projects.length > 0 ? ` of ${words.format(projects)}` : "";
  return `Holds only ${words.format(held)} items${of}`.replace("  ", " ");
}

/** The keys of `device` for what `HoldingFields` has. Both lists are empty for everything. */
export function holdingIn(field: (name: string) => string): Input {
  if (field("holds") === "whole") return {};
  const privacy = CLASSES.filter((name) => field(name));
  // To the server, no class at all would mean every class.
  if (privacy.length === 0) throw new ServerError("usage", "Tick at least one class.");
  const project = field("projects")
    .split("\n")
    .map((name) => name.trim());
  return { privacy, project: project.filter(Boolean) };
}

export function HoldingFields({ device }: { device?: Device }): VNode {
  const { classes = [], projects = [] } = device ?? {};
  const wasPart = classes.length + projects.length > 0;
  const [isPart, setPart] = useState(wasPart);
  const ticked = classes.length > 0 ? classes : wasPart ? CLASSES : OPEN_CLASSES;
  return (
    <>
      <Field label="What it may hold">
        <select
          name="holds"
          value={isPart ? "part" : "whole"}
          onChange={(event) => setPart(event.currentTarget.value === "part")}
        >
          <option value="whole">Everything</option>
          <option value="part">Only a part</option>
        </select>
      </Field>
      {isPart && (
        <>
          <fieldset>
            <legend>Classes</legend>
            <div class="class-choices">
              {CLASSES.map((name) => (
                <label key={name} class="check">
                  <input type="checkbox" name={name} defaultChecked={ticked.includes(name)} />
                  {capitalised(name)}
                </label>
              ))}
            </div>
          </fieldset>
          <Field label="Projects" hint="One on each line. Leave it empty for every project.">
            <textarea name="projects" rows={2} defaultValue={projects.join("\n")} />
          </Field>
        </>
      )}
    </>
  );
}
