import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Query } from "./hooks";
import type { Reply } from "./replies";

/** The shell asks for the mind's status once, for every view. */
export const StatusContext = createContext<Query<Reply<"status">>>({
  isLoading: true,
  retry: () => undefined,
});

export function useStatus(): Query<Reply<"status">> {
  return useContext(StatusContext);
}
