// Unsaved text outlives a change of view, and is never written to the browser's storage.

import { mind } from "../server/call";
import type { LivePage } from "../server/livePage";

export interface Draft {
  text: string;
  /** In place of the text, for a wiki page. */
  page?: LivePage;
}

const drafts = new Map<string, Draft>();

export function draftOf(name: string, inMind = mind.peek()): Draft | undefined {
  return drafts.get(`${inMind}/${name}`);
}

export function keepDraft(name: string, draft: Draft | null, inMind = mind.peek()): void {
  if (draft) drafts.set(`${inMind}/${name}`, draft);
  else drafts.delete(`${inMind}/${name}`);
}

export function hasDrafts(): boolean {
  return drafts.size > 0;
}

export function dropDrafts(): void {
  for (const { page } of drafts.values()) page?.close();
  drafts.clear();
}

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});
