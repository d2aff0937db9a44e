// The assistant's identity, its manner, and the versions that it has had.

import { Pencil } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Details } from "../../parts/Items";
import { Loaded, Problem } from "../../parts/States";
import type { Identity, Persona } from "../../server/assistant";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { capitalised, dateAndTime } from "../../text/format";
import { IdentityDialog } from "./IdentityDialog";
import { Proposals } from "./Proposals";

const MANNERS = [
  ["tone", ["warm", "neutral", "blunt"]],
  ["pace", ["brief", "steady", "thorough"]],
  ["challenge", ["gentle", "balanced", "firm"]],
] as const;

function Traits({ identity }: { identity: Identity }): VNode {
  const traits: [string, string[]][] = [
    ["Voice", [identity.voice]],
    ["Values", identity.values],
    ["Boundaries", identity.boundaries],
  ];
  return (
    <dl class="traits">
      {traits.map(([name, lines]) => (
        <div key={name}>
          <dt class="label">{name}</dt>
          {lines.length === 0 && <dd class="muted">None</dd>}
          {lines.map((line) => (
            <dd key={line} class="said" dir="auto">
              {line}
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}

function versionOf({ version, time }: Identity): string[] {
  return time ? [`Version ${String(version)}`, dateAndTime(time)] : ["The default"];
}

function Manner({ manner }: Pick<Persona, "manner">): VNode {
  const action = useAction();
  return (
    <section class="stack tight">
      <h2 class="label">Manner</h2>
      <p class="muted small">These change how it talks, and make no new version.</p>
      <div class="manner">
        {MANNERS.map(([name, choices]) => (
          <fieldset key={name}>
            <legend>{capitalised(name)}</legend>
            <div class="chips">
              {choices.map((choice) => (
                <button
                  key={choice}
                  aria-pressed={manner[name] === choice}
                  onClick={() => action.run(() => change("assistant set", { [name]: choice }))}
                >
                  {capitalised(choice)}
                </button>
              ))}
            </div>
          </fieldset>
        ))}
      </div>
      <Problem error={action.error} />
    </section>
  );
}

function Earlier({ current }: { current: number }): VNode {
  const { reply, error, retry } = useReply("assistant history");
  const earlier = (reply?.versions ?? [])
    .filter(({ version }) => version !== current)
    .sort((one, other) => other.version - one.version);
  if (earlier.length === 0) return <Problem error={error} retry={retry} />;
  return (
    <section class="stack tight">
      <h2 class="label">Earlier versions</h2>
      <ul class="rows calls" aria-label="Earlier versions">
        {earlier.map((identity) => (
          <li key={identity.version}>
            <details>
              <summary class="call">
                <bdi>{identity.name}</bdi>
                <Details parts={versionOf(identity)} />
              </summary>
              <Traits identity={identity} />
            </details>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Character(): VNode {
  const [isEditing, setEditing] = useState(false);
  return (
    <Loaded query={useReply("assistant show")}>
      {({ identity, manner }) => (
        <>
          <Proposals only="identity" />
          <section class="card stack identity" aria-label="Identity">
            <div class="actions spread">
              <div>
                <h2 dir="auto">{identity.name}</h2>
                <Details parts={["An AI", ...versionOf(identity)]} />
              </div>
              <button onClick={() => setEditing(true)}>
                <Pencil />
                Edit
              </button>
            </div>
            <Traits identity={identity} />
          </section>
          <Manner manner={manner} />
          <Earlier current={identity.version} />
          {isEditing && <IdentityDialog identity={identity} onClose={() => setEditing(false)} />}
        </>
      )}
    </Loaded>
  );
}
