import { OctagonX } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FormDialog } from "../../parts/Dialog";
import { Details } from "../../parts/Items";
import { Loaded, Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { call, change } from "../../server/call";
import type { Body } from "../../server/devices";
import { useAction, type Query } from "../../server/hooks";
import type { Reply } from "../../server/replies";
import { ago } from "../../text/format";

const STATES = {
  undeclared: ["", "Nothing declared"],
  unvalidated: ["warn", "Not validated"],
  changed: ["warn", "Changed since validated"],
  validated: ["good", "Validated"],
  revoked: ["bad", "Revoked"],
} as const;

/** Numbers are shown as they are stored, since a rounded limit would be another limit. */
function Parts({ body }: { body: Body }): VNode {
  const rows = Object.entries({
    Sensors: [body.sensors.join(", ")].filter(Boolean),
    Limits: body.actuators.map(
      ({ name, min, max, unit }) => `${name}: ${String(min)} to ${String(max)} ${unit}`,
    ),
    Calibration: Object.entries(body.calibration).map(
      ([name, value]) => `${name}: ${String(value)}`,
    ),
    Skills: [Object.keys(body.skills ?? {}).join(", ")].filter(Boolean),
  }).filter(([, lines]) => lines.length > 0);
  return (
    <dl class="body-parts">
      {rows.map(([label, lines]) => (
        <div key={label}>
          <dt>{label}</dt>
          {lines.map((line) => (
            <dd key={line}>{line}</dd>
          ))}
        </div>
      ))}
    </dl>
  );
}

function progressOf({ state, validated_at, stop_tested_at }: Body): string {
  if (state === "undeclared") return "";
  if (validated_at) return `Validated ${ago(validated_at)}`;
  if (stop_tested_at) return `Its stop was tried ${ago(stop_tested_at)}`;
  return "To validate it, first engage the stop on that device itself";
}

function BodyCard({ body }: { body: Body }): VNode {
  const { device: target, name, state, stopped } = body;
  const [preview, setPreview] = useState<Reply<"body preview">>();
  const [isReleasing, setReleasing] = useState(false);
  // Its own, so that nothing under way can hold a stop back.
  const stopping = useAction();
  const looking = useAction();
  const stop = async (): Promise<void> =>
    announce("The stop is engaged.", (await change("body stop", { target })).notices);
  const release = async (): Promise<void> =>
    announce("Released.", (await change("body release", { target })).notices);
  const validate = async (): Promise<void> =>
    announce(
      "Validated.",
      (
        await change("body validate", {
          target,
          yes: true,
          plan: preview?.plan,
        })
      ).notices,
    );
  const [tone, label] = STATES[state];
  return (
    <li class="device">
      <div class="device-text">
        <h3>
          {name}
          <span class={`badge ${tone}`}>{label}</span>
          {stopped && <span class="badge bad">Stopped</span>}
        </h3>
        <Details
          parts={[
            body.profile,
            progressOf(body),
            stopped && `Stopped from ${body.stopped_by.join(", ")}`,
          ]}
        />
      </div>
      <div class="actions">
        {!body.validated_at && body.stop_tested_at && state !== "undeclared" && (
          <button
            onClick={() =>
              looking.run(async () => setPreview(await call("body preview", { target })))
            }
          >
            Validate
          </button>
        )}
        {stopped && <button onClick={() => setReleasing(true)}>Release</button>}
        <button class="danger" onClick={() => stopping.run(stop)}>
          <OctagonX />
          Emergency stop
        </button>
      </div>
      <Parts body={body} />
      <Problem error={stopping.error ?? looking.error} />
      {preview && (
        <FormDialog
          title={`Validate ${name}?`}
          submit="Validate"
          onSubmit={validate}
          onClose={() => setPreview(undefined)}
        >
          {preview.bodies.map((shown) => (
            <Parts key={shown.device} body={shown} />
          ))}
          <p>Go on only if these limits are safe, and you saw the emergency stop halt it.</p>
        </FormDialog>
      )}
      {isReleasing && (
        <FormDialog
          title={`Release the stop of ${name}?`}
          submit="Release"
          onSubmit={release}
          onClose={() => setReleasing(false)}
        >
          <p>If it is validated, it may sense and move again as soon as it has heard of this.</p>
        </FormDialog>
      )}
    </li>
  );
}

export function Bodies({ query }: { query: Query<Reply<"body list">> }): VNode {
  return (
    <section class="stack tight">
      <h2 class="label">Bodies</h2>
      <Loaded query={query}>
        {({ bodies }) => {
          const shown = bodies.filter(
            ({ state, stopped }) => state !== "revoked" && (state !== "undeclared" || stopped),
          );
          return shown.length === 0 ? (
            <p class="muted">
              No device has sensors or actuators. <code>keepstone body set</code> declares them.
            </p>
          ) : (
            <>
              <p class="muted small">
                A stop reaches another device when that next syncs. It is no substitute for a stop
                switch on the machine.
              </p>
              <ul class="rows" aria-label="Bodies">
                {shown.map((body) => (
                  <BodyCard key={body.device} body={body} />
                ))}
              </ul>
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
