import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Progress } from "../../parts/Progress";
import { announce } from "../../parts/Toast";
import { asServerError, ServerError } from "../../server/http";
import { askIdentity } from "../../server/identity";
import { recordSpeech } from "./microphone";
import { keystrokesIn, spelled, timeClicks, timeTyping, type Typing } from "./timings";

const KEYSTROKES_TO_ENROL = 160;
const PAUSES_TO_ENROL = 24;
const SECONDS_TO_ENROL = 15;

interface EnrolProps {
  onClose: () => void;
}

function Agreement(): VNode {
  return (
    <p class="muted small">
      You agree that an encrypted template is kept on the machine that runs Keepstone, until you
      erase it.
    </p>
  );
}

export function EnrolTyping({ onClose }: EnrolProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [typing, setTyping] = useState<Typing>({ holds: [], gaps: [] });
  useEffect(() => {
    const abort = new AbortController();
    if (box.current) timeTyping(box.current, abort.signal, (all) => setTyping({ ...all }));
    return () => abort.abort();
  }, []);
  const done = Math.min(keystrokesIn(typing), KEYSTROKES_TO_ENROL);
  const enrol = async (): Promise<void> => {
    if (done < KEYSTROKES_TO_ENROL)
      throw new ServerError("invalid_input", "That is too little. Type until the bar is full.");
    const sample = { holds: spelled(typing.holds), gaps: spelled(typing.gaps) };
    await askIdentity("enrol", { ...sample, yes: true });
  };
  return (
    <FormDialog
      title="Enrol your typing"
      submit="Agree and enrol"
      onSubmit={enrol}
      onClose={onClose}
    >
      <Field
        label="Type anything, at your usual pace"
        hint="Only timings are sent, never the keys."
      >
        <textarea ref={box} rows={4} />
      </Field>
      <Progress label="Keystrokes" done={done} total={KEYSTROKES_TO_ENROL} />
      <Agreement />
    </FormDialog>
  );
}

export function EnrolVoice({ onClose }: EnrolProps): VNode {
  const [isRecording, setRecording] = useState(false);
  const enrol = async (): Promise<void> => {
    setRecording(true);
    const audio = await recordSpeech(SECONDS_TO_ENROL).finally(() => setRecording(false));
    await askIdentity("enrol", { audio, yes: true });
  };
  return (
    <FormDialog
      title="Enrol your voice"
      submit="Agree and record"
      onSubmit={enrol}
      onClose={onClose}
    >
      <p>
        Talk about anything for {SECONDS_TO_ENROL} seconds. The sound is not kept. A recording of
        you can fool a voice check, so your voice alone never gives high trust.
      </p>
      {isRecording && <Progress label="Recording" />}
      <Agreement />
    </FormDialog>
  );
}

/** Set while clicks are being timed for an enrolment, which goes on in every view. */
export const navigationLesson = signal<AbortController | null>(null);

export function endNavigationLesson(): void {
  navigationLesson.peek()?.abort();
  navigationLesson.value = null;
}

function learnNavigation(): void {
  endNavigationLesson();
  const lesson = (navigationLesson.value = new AbortController());
  timeClicks(lesson.signal, (pauses) => {
    if (pauses.length < PAUSES_TO_ENROL) return;
    endNavigationLesson();
    askIdentity("enrol", { pauses: spelled(pauses), yes: true }).then(
      () => announce("Your navigation is enrolled."),
      (thrown: unknown) =>
        announce("Navigation was not enrolled.", [asServerError(thrown).message]),
    );
  });
}

export function EnrolNavigation({ onClose }: EnrolProps): VNode {
  return (
    <FormDialog
      title="Enrol your navigation"
      submit="Agree and begin"
      onSubmit={learnNavigation}
      onClose={onClose}
    >
      <p>
        Use the app as usual, without reloading it. The pauses between your next {PAUSES_TO_ENROL}{" "}
        clicks are timed, but not what you click.
      </p>
      <Agreement />
    </FormDialog>
  );
}
