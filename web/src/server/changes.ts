import { useEffect } from "preact/hooks";
import { mind } from "./call";
import { request } from "./http";

const LOOK_EVERY_MS = 2000;

/** Calls `onChange` soon after anybody has written to the mind, while the tab is in view. */
export function useChanges(onChange: () => void): void {
  useEffect(() => {
    const abort = new AbortController();
    let seen: number | undefined;
    const look = async (): Promise<void> => {
      const input = { mind: mind.peek() || undefined };
      const { events } = (await request("changes", input, abort.signal)) as { events: number };
      if (events !== seen) onChange();
      seen = events;
    };
    const keepLooking = async (): Promise<void> => {
      while (!abort.signal.aborted) {
        await new Promise((wake) => setTimeout(wake, LOOK_EVERY_MS));
        // After a lost connection, the next look counts as a change.
        if (!document.hidden) await look().catch(() => (seen = undefined));
      }
    };
    void keepLooking();
    return () => abort.abort();
  }, []);
}
