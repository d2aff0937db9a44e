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

/** Asks again when the input or the mind changes. With no input it does not ask. */
export function useReply<Name extends keyof Replies>(
  name: Name,
  input: Input | null = {},
): Query<Reply<Name>> {
  const [tries, setTries] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; reply?: Reply<Name>; error?: ServerError }>(
    {},
  );
  const question = JSON.stringify([
    name,
    input,
    mind.value,
    showsRestricted.value,
    revision.value,
    tries,
  ]);
  useEffect(() => {
    if (!input) {
      setAnswer({});
      return;
    }
    const abort = new AbortController();
    const settle = (outcome: typeof answer): void => {
      if (!abort.signal.aborted) setAnswer({ to: question, ...outcome });
    };
    call(name, input, abort.signal).then(
      (reply) => settle({ reply }),
      (thrown: unknown) => settle({ error: asServerError(thrown) }),
    );
    return () => abort.abort();
  }, [question]);
  const isLoading = input !== null && answer.to !== question;
  return {
    reply: answer.reply,
    error: isLoading ? undefined : answer.error,
    isLoading,
    retry: () => setTries(tries + 1),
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
