// Long calls go on in the server when a tab is closed, so their progress is asked for.

import { signal } from "@preact/signals";
import { revision } from "./call";
import { request } from "./http";
import type { Work } from "./replies";

const POLL_MS = 500;

export const work = signal<Work[]>([]);

let awaited = 0;
let isPolling = false;

/** Follows whatever the server is doing, until it has ended. */
export async function watchWork(): Promise<void> {
  if (isPolling) return;
  isPolling = true;
  do {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    const reply = (await request("work").catch(() => ({ work: [] }))) as { work: Work[] };
    const hasEnded = work.peek().some(({ id }) => !reply.work.some((each) => each.id === id));
    work.value = reply.work;
    if (hasEnded) revision.value++;
  } while (awaited > 0 || work.peek().length > 0);
  isPolling = false;
}

export async function withProgress<Value>(underWay: Promise<Value>): Promise<Value> {
  awaited++;
  void watchWork();
  try {
    return await underWay;
  } finally {
    awaited--;
  }
}

export function running(operation: string): Work | undefined {
  return work.value.find((each) => each.operation === operation);
}

export async function stopWork({ id }: Work): Promise<void> {
  // It may have ended by itself meanwhile.
  await request("work/stop", { id }).catch(() => null);
}
