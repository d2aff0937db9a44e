import { useEffect, useState } from "preact/hooks";
import { call, mind, revision, showsRestricted, type Input } from "./call";
import { asServerError, type ServerError } from "./http";
import type { Replies, Reply } from "./replies";

export interface Query<Value> {
  /** While the next one loads, this is still the last. Nothing else is cached. */
  reply?: Value;
  error?: ServerError;
  isLoading: boolean;
  retry: () => void;
}

interface Answer<Value> {
  subject?: string;
  question?: string;
  reply?: Value;
  error?: ServerError;
}

/** Asks again when the input or the mind changes. With no input it does not ask. */
export function useReply<Name extends keyof Replies>(
  name: Name,
  input: Input | null = {},
): Query<Reply<Name>> {
  return useQuery([name, input], input && ((abort) => call(name, input, abort)));
}

/** The same for what takes several calls. `key` has all that `load` depends on. */
export function useQuery<Value>(
  key: unknown,
  load: ((abort: AbortSignal) => Promise<Value>) | null,
): Query<Value> {
  const [tries, setTries] = useState(0);
  const [answer, setAnswer] = useState<Answer<Value>>({});
  const subject = JSON.stringify([key, mind.value, showsRestricted.value]);
  const question = JSON.stringify([subject, revision.value, tries]);
  useEffect(() => {
    if (!load) {
      setAnswer({});
      return;
    }
    const abort = new AbortController();
    const settle = (reply?: Value, error?: ServerError): void => {
      if (abort.signal.aborted) return;
      setAnswer((last) => {
        // A lost connection must not take away the view, and with it a form that is half filled.
        const isKept = error?.code === "unreachable" && last.subject === subject;
        return { subject, question, error, reply: isKept ? last.reply : reply };
      });
    };
    load(abort.signal).then(settle, (thrown: unknown) => settle(undefined, asServerError(thrown)));
    return () => abort.abort();
  }, [question]);
  const isLoading = load !== null && answer.question !== question;
  return {
    reply: answer.reply,
    error: isLoading ? undefined : answer.error,
    isLoading,
    retry: () => setTries((last) => last + 1),
  };
}

export interface Action {
  /** Does nothing while an earlier run is under way. */
  run: (work: () => Promise<unknown>) => void;
  isBusy: boolean;
  error?: ServerError;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const run = (work: () => Promise<unknown>): void => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (thrown: unknown) => setState({ isBusy: false, error: asServerError(thrown) }),
    );
  };
  return { ...state, run };
}

/** `value`, once it has stopped changing for a moment. */
export function useSettled<Value>(value: Value, milliseconds: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
