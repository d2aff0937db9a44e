// The turn under way. It is kept here, so that it goes on while another view is open.

import { signal } from "@preact/signals";
import { readEvents } from "../text/events";
import type { Answer } from "./assistant";
import { mind, revision } from "./call";
import { begin, finish, readReply, request, token, unreachable } from "./http";

export interface LiveTurn {
  question: string;
  /** The id of the newest turn before it, if there was one. */
  after?: string;
  /** What has come so far. */
  text: string;
  isStopping: boolean;
  /** Set once it has ended. */
  reply?: Answer;
}

export const liveTurn = signal<LiveTurn | null>(null);

let connection: AbortController | undefined;
let workId: number | undefined;

/** The server stops an answer whose connection closes. */
function abandon(): void {
  connection?.abort();
  liveTurn.value = null;
}
token.subscribe(abandon);
mind.subscribe(abandon);

function update(changes: Partial<LiveTurn>): void {
  const turn = liveTurn.peek();
  if (turn) liveTurn.value = { ...turn, ...changes };
}

async function follow(body: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<Answer> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let unread = ""; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw unreachable();
    const { events, rest } = readEvents(unread + value);
    unread = rest;
    for (const { name, data } of events) {
      if (name !== "text") return readReply(name === "done" ? 200 : 500, data) as Answer;
      text += JSON.parse(data) as string;
    }
    update({ text });
  }
}

/** Null if it was abandoned, by signing out or choosing another mind. */
export async function ask(
  question: string,
  think: boolean,
  after?: string,
): Promise<Answer | null> {
  const { signal: abort } = (connection = new AbortController());
  workId = undefined;
  liveTurn.value = { question, after, text: "", isStopping: false };
  try {
    const input = { text: question, think, mind: mind.peek() || undefined };
    const response = await begin("v1/chat", input, abort, "text/event-stream");
    if (!response.ok || !response.body) throw await finish(response).then(unreachable);
    workId = Number(response.headers.get("Keepstone-Work"));
    if (liveTurn.peek()?.isStopping) stopAnswering();
    const reply = await follow(response.body);
    update({ reply, text: reply.text });
    return reply;
  } catch (thrown) {
    if (abort.aborted) return null;
    liveTurn.value = null;
    throw thrown;
  } finally {
    revision.value++;
  }
}

/** The connection stays open, so that the last event tells what was kept. */
export function stopAnswering(): void {
  update({ isStopping: true });
  // It may have ended by itself meanwhile.
  if (workId !== undefined) request("work/stop", { id: workId }).catch(() => null);
}
