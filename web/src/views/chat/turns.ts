import { useState } from "preact/hooks";
import type { ChatTurn } from "../../server/assistant";
import { call } from "../../server/call";
import { useQuery, type Query } from "../../server/hooks";

const TURNS_AT_A_TIME = 40;

export interface Latest {
  /** Oldest first. */
  turns: ChatTurn[];
  more: boolean;
}

async function latest(pages: number, abort: AbortSignal): Promise<Latest> {
  const found: Latest = { turns: [], more: true };
  for (let page = 0; page < pages && found.more; page++) {
    const input = { limit: TURNS_AT_A_TIME, before: found.turns[0]?.id };
    const { turns, more } = await call("assistant turns", input, abort);
    found.turns.unshift(...turns);
    found.more = more;
  }
  return found;
}

/** The end of the conversation. All of it is read again after a change, so nothing forgotten stays. */
export function useTurns(): [Query<Latest>, showEarlier: () => void] {
  const [pages, setPages] = useState(1);
  return [useQuery(["turns", pages], (abort) => latest(pages, abort)), () => setPages(pages + 1)];
}
