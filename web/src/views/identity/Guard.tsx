import { ShieldAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Problem } from "../../parts/States";
import type { Input } from "../../server/call";
import { useAction } from "../../server/hooks";
import { asServerError, type ServerError } from "../../server/http";
import { askIdentity, identity, isUnlocking } from "../../server/identity";
import { recordSpeech } from "./microphone";
import { keystrokesIn, spelled, timeClicks, timeTyping } from "./timings";

const KEYSTROKES_TO_CHECK = 40;
const PAUSES_TO_CHECK = 8;
const SECONDS_TO_CHECK = 5;
const LOOK_EVERY_MS = 30_000;

export const ALLOWED = {
  none: "Nothing can be read or changed.",
  low: "Only recent messages can be read.",
  medium: "Your memory can be read, but not changed.",
  high: "Everything is allowed.",
};

/** Sends each full reading of an enrolled signal. Gives the fault of the last, if it had one. */
function useReadings(): ServerError | undefined {
  const [fault, setFault] = useState<ServerError>();
  const enrolled = identity.value?.enrolled ?? [];
  useEffect(() => {
    const abort = new AbortController();
    const present = (sample: Input): void => {
      askIdentity("present", sample).then(
        () => setFault(undefined),
        (thrown: unknown) => setFault(asServerError(thrown)),
      );
    };
    if (enrolled.includes("typing")) {
      timeTyping(document.body, abort.signal, (typing) => {
        if (keystrokesIn(typing) < KEYSTROKES_TO_CHECK) return;
        present({
          holds: spelled(typing.holds.splice(0)),
          gaps: spelled(typing.gaps.splice(0)),
        });
      });
    }
    if (enrolled.includes("navigation")) {
      timeClicks(abort.signal, (pauses) => {
        if (pauses.length >= PAUSES_TO_CHECK) present({ pauses: spelled(pauses.splice(0)) });
      });
    }
    return () => abort.abort();
    // Half a reading from before the passphrase may be somebody else's.
  }, [enrolled.join(), isUnlocking.value]);
  return fault;
}

function watchTrust(): () => void {
  const look = (): void => {
    if (!document.hidden) askIdentity("status").catch(() => undefined);
  };
  look();
  const timer = setInterval(look, LOOK_EVERY_MS);
  document.addEventListener("visibilitychange", look);
  return () => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", look);
  };
}

export function UnlockDialog(): VNode | null {
  if (!isUnlocking.value) return null;
  return (
    <FormDialog
      title="Restore full trust"
      submit="Unlock"
      onSubmit={(field) => askIdentity("unlock", { passphrase: field("passphrase") })}
      onClose={() => (isUnlocking.value = false)}
    >
      <Field label="Passphrase">
        <input type="password" name="passphrase" required autofocus />
      </Field>
    </FormDialog>
  );
}

/** Rendered only while gating is on, so that nothing is timed otherwise. */
export function Guard(): VNode | null {
  const fault = useReadings();
  const speaking = useAction();
  useEffect(watchTrust, []);
  const trust = identity.value?.trust;
  if (!trust || trust.level === "high") return <Problem error={fault} />;
  const speak = async (): Promise<void> => {
    await askIdentity("present", {
      audio: await recordSpeech(SECONDS_TO_CHECK),
    });
  };
  return (
    <section class="stack tight guard" aria-label="Trust here">
      <div class="callout" role="status">
        <ShieldAlert />
        <p>
          <strong>Trust is {trust.level}.</strong> {ALLOWED[trust.level]} {trust.reasons.join(" ")}
        </p>
        {identity.value?.enrolled.includes("voice") && (
          <button aria-disabled={speaking.isBusy} onClick={() => speaking.run(speak)}>
            {speaking.isBusy ? "Keep talking…" : "Check my voice"}
          </button>
        )}
        <button onClick={() => (isUnlocking.value = true)}>Use passphrase</button>
      </div>
      <Problem error={speaking.error ?? fault} />
    </section>
  );
}
