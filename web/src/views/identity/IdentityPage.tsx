import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Loaded, Notices, Problem } from "../../parts/States";
import { useAction, useReply } from "../../server/hooks";
import { ServerError } from "../../server/http";
import { askIdentity, identity, type Identity } from "../../server/identity";
import {
  endNavigationLesson,
  EnrolNavigation,
  EnrolTyping,
  EnrolVoice,
  navigationLesson,
} from "./Enrolment";
import { ALLOWED } from "./Guard";

const SIGNALS = [
  { name: "voice", title: "Voice", Enrol: EnrolVoice },
  { name: "typing", title: "Typing", Enrol: EnrolTyping },
  { name: "navigation", title: "Navigation", Enrol: EnrolNavigation },
] as const;

function PassphraseDialog({ onClose }: { onClose: () => void }): VNode {
  const save = async (field: (name: string) => string): Promise<void> => {
    if (field("passphrase") !== field("again"))
      throw new ServerError("invalid_input", "The two differ. Try again.");
    await askIdentity("on", { passphrase: field("passphrase") });
  };
  return (
    <FormDialog title="Choose a passphrase" submit="Save" onSubmit={save} onClose={onClose}>
      <p>It always restores full trust, here and on the command line.</p>
      <Field label="New passphrase">
        <input type="password" name="passphrase" required autofocus />
      </Field>
      <Field label="The same again">
        <input type="password" name="again" required />
      </Field>
    </FormDialog>
  );
}

function ResetDialog({ onClose }: { onClose: () => void }): VNode {
  const reset = async (): Promise<void> => {
    endNavigationLesson();
    await askIdentity("reset", { yes: true });
  };
  return (
    <FormDialog
      title="Erase the templates"
      submit="Erase"
      isDangerous
      onSubmit={reset}
      onClose={onClose}
    >
      <p>This erases your voice, typing and navigation templates, and turns gating off.</p>
    </FormDialog>
  );
}

function Grants({ grants }: { grants: Identity["standing_grants"] }): VNode {
  const action = useAction();
  return (
    <section class="stack tight">
      <h2 class="label">With nobody present</h2>
      <Problem error={action.error} />
      <ul class="rows" aria-label="Standing grants">
        {Object.entries(grants).map(([job, isGranted]) => (
          <li key={job} class="with-action">
            <div class="row">
              <strong class="row-title">{job}</strong>
              <Details parts={[isGranted ? "Runs on its schedule" : "Revoked"]} />
            </div>
            <button
              onClick={() => action.run(() => askIdentity(isGranted ? "revoke" : "grant", { job }))}
            >
              {isGranted ? "Revoke" : "Grant"} {job}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Settings({ reply }: { reply: Identity }): VNode {
  const [open, setOpen] = useState<string>();
  const action = useAction();
  const close = (): void => setOpen(undefined);
  const trust = reply.trust && (identity.value?.trust ?? reply.trust);
  const stateOf = (name: Identity["enrolled"][number]): string => {
    if (name === "navigation" && navigationLesson.value) return "Learning";
    return reply.enrolled.includes(name) ? "Enrolled" : "Not enrolled";
  };
  return (
    <div class="stack">
      <section class="card finding" aria-label="Gating">
        <h2 class="label">Gating</h2>
        <p class="verdict">
          {trust ? `Trust is ${trust.level}: ${(trust.score * 100).toFixed(0)}%` : "Gating is off"}
        </p>
        <p>
          {trust
            ? ALLOWED[trust.level]
            : "Turn it on, and what this app allows depends on how sure it is that you are here."}
        </p>
        <div class="actions">
          <button onClick={() => setOpen("on")}>{trust ? "Change passphrase" : "Turn on"}</button>
          {trust && <button onClick={() => action.run(() => askIdentity("lock"))}>Lock now</button>}
          {trust && <button onClick={() => action.run(() => askIdentity("off"))}>Turn off</button>}
        </div>
      </section>
      <Problem error={action.error} />
      <section class="stack tight">
        <div class="actions spread">
          <h2 class="label">Signals</h2>
          <button onClick={() => setOpen("reset")}>Erase templates</button>
        </div>
        <ul class="rows" aria-label="Signals">
          {SIGNALS.map(({ name, title }) => (
            <li key={name} class="with-action">
              <div class="row">
                <strong class="row-title">{title}</strong>
                <Details parts={[stateOf(name)]} />
              </div>
              <button onClick={() => setOpen(name)}>Enrol {name}</button>
            </li>
          ))}
        </ul>
      </section>
      {trust && <Grants grants={reply.standing_grants} />}
      {SIGNALS.map(({ name, Enrol }) => open === name && <Enrol key={name} onClose={close} />)}
      {open === "on" && <PassphraseDialog onClose={close} />}
      {open === "reset" && <ResetDialog onClose={close} />}
    </div>
  );
}

export function IdentityPage(): VNode {
  return (
    <Loaded query={useReply("identity")}>
      {(reply) => (
        <>
          <Notices notices={reply.notices} />
          <Settings reply={reply} />
        </>
      )}
    </Loaded>
  );
}
