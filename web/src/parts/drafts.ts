// Unsaved text outlives a change of view, and is never written to the browser's storage.

import { mind } from "../server/call";

export interface Draft {
  text: string;
  /** Of what was being edited. */
  version: number;
}

const drafts = new Map<string, Draft>();

export function draftOf(name: string): Draft | undefined {
  return drafts.get(`${mind.peek()}/${name}`);
}

export function keepDraft(name: string, draft: Draft | null): void {
  if (draft) drafts.set(`${mind.peek()}/${name}`, draft);
  else drafts.delete(`${mind.peek()}/${name}`);
}

export function hasDrafts(): boolean {
  return drafts.size > 0;
}

export function dropDrafts(): void {
  drafts.clear();
}

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});
