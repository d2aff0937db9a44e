import { SlidersHorizontal } from "lucide-preact";
import type { TargetedEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { here, replace, route } from "../../route";
import { useReply } from "../../server/hooks";
import { sourceName } from "../../text/format";

const FILTERS = ["kind", "source", "project", "since", "until"];

const KINDS: [string, string][] = [
  ["message", "Messages"],
  ["document", "Documents"],
  ["fact", "Facts"],
  ["procedure", "Procedures"],
  ["tool", "Tool runs"],
  ["page", "Your pages"],
];

/** The URL's options are named as the server's filters are. */
export function chosenFilters(): Record<string, string | undefined> {
  return Object.fromEntries(FILTERS.map((name) => [name, route.value.options[name]]));
}

function choose({ currentTarget }: TargetedEvent<HTMLSelectElement | HTMLInputElement>): void {
  // A year that is still being typed is out of range.
  if (currentTarget.validity.valid) replace(here({ [currentTarget.name]: currentTarget.value }));
}

function Choice(props: { name: string; label: string; choices: [string, string][] }): VNode {
  const value = route.value.options[props.name] ?? "";
  const choices = new Map([["", "Any"], ...props.choices.filter(([name]) => name)]);
  if (!choices.has(value)) choices.set(value, value);
  return (
    <label>
      <span>{props.label}</span>
      <select name={props.name} value={value} onChange={choose}>
        {[...choices].map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

function DateFilter({ name, label }: { name: string; label: string }): VNode {
  const value = route.value.options[name] ?? "";
  return (
    <label>
      <span>{label}</span>
      <input
        type="date"
        name={name}
        min="1900-01-01"
        max="2999-12-31"
        value={value}
        onChange={choose}
      />
    </label>
  );
}

export function Filters(): VNode {
  const chosen = Object.values(chosenFilters()).filter(Boolean).length;
  const [isOpen, setOpen] = useState(chosen > 0);
  const { sources = [], projects = [] } = useReply("timeline", isOpen ? {} : null).reply ?? {};
  const clear = (): void => replace(here(Object.fromEntries(FILTERS.map((name) => [name, null]))));
  return (
    <>
      <div class="actions">
        <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <SlidersHorizontal />
          Filters{chosen > 0 && ` (${String(chosen)})`}
        </button>
        {chosen > 0 && (
          <button class="link quiet" onClick={clear}>
            Clear filters
          </button>
        )}
      </div>
      {isOpen && (
        <div class="filters">
          <Choice name="kind" label="Kind" choices={KINDS} />
          <Choice
            name="source"
            label="Source"
            choices={sources.map(({ name }) => [name, sourceName(name)])}
          />
          <Choice
            name="project"
            label="Project"
            choices={projects.map(({ name }) => [name, name])}
          />
          <DateFilter name="since" label="From" />
          <DateFilter name="until" label="To" />
        </div>
      )}
    </>
  );
}
