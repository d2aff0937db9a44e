// Imports run one after another, and go on when the view changes.

import { signal, type Signal } from "@preact/signals";
import { announce } from "../../parts/Toast";
import { call, change, mind, revision, type Input } from "../../server/call";
import { asServerError, ServerError } from "../../server/http";
import type { Imported } from "../../server/replies";
import { LARGEST_UPLOAD, upload } from "../../server/upload";
import { withProgress } from "../../server/work";
import { size } from "../../text/format";
import type { Parcel } from "./files";

export type Stage =
  | { is: "waiting" | "packing" | "reading" }
  | { is: "sending"; done: number; total: number }
  | { is: "done"; reply: Imported }
  | { is: "failed"; error: ServerError };

export interface Job {
  number: number;
  parcel: Parcel;
  mind: string;
  /** What the owner has chosen so far, which a later attempt keeps. */
  options: Input;
  stage: Signal<Stage>;
  abort: AbortController;
}

/** The newest first. */
export const jobs = signal<Job[]>([]);

const mindsToIndex = new Set<string>();
let started = 0;
let unfinished = 0;
let queue = Promise.resolve();

/** Text can be found by keyword at once. This adds meaning, which takes far longer. */
export async function indexByMeaning(inMind: string): Promise<void> {
  try {
    const { counts, models } = await call("status", { mind: inMind });
    if (models.embedding.name === "none" || counts.embedded >= counts.passages) return;
    await withProgress(change("embed", { mind: inMind }));
  } catch (thrown) {
    const { code, message } = asServerError(thrown);
    if (code !== "interrupted" && code !== "busy")
      announce("Search goes by keywords for now.", [message]);
  }
}

async function send({ parcel, mind: inMind, options, stage, abort }: Job): Promise<Imported> {
  stage.value = { is: "packing" };
  const file = await parcel.pack().catch(() => {
    throw new ServerError(
      "io",
      "The browser could not read it. Use `keepstone import PATH` for this one.",
    );
  });
  if (file.size > LARGEST_UPLOAD) {
    const limit = size(LARGEST_UPLOAD);
    throw new ServerError(
      "too_large",
      `It is over ${limit}. Use \`keepstone import PATH\` for this one.`,
    );
  }
  const onSent = (done: number): void => {
    stage.value = done < file.size ? { is: "sending", done, total: file.size } : { is: "reading" };
  };
  const modified = file instanceof File ? new Date(file.lastModified).toISOString() : undefined;
  const all = {
    modified,
    name: parcel.uploadName,
    no_embed: true,
    mind: inMind || undefined,
    ...options,
  };
  return withProgress(upload(file, all, onSent, abort.signal));
}

async function run(job: Job): Promise<void> {
  try {
    job.stage.value = { is: "done", reply: await send(job) };
    mindsToIndex.add(job.mind);
  } catch (thrown) {
    job.stage.value = { is: "failed", error: asServerError(thrown) };
  }
  revision.value++;
  if (--unfinished > 0) return;
  for (const name of mindsToIndex) void indexByMeaning(name);
  mindsToIndex.clear();
}

function start(parcel: Parcel, inMind: string, options: Input): void {
  const stage = signal<Stage>({ is: "waiting" });
  const job: Job = {
    number: started++,
    parcel,
    mind: inMind,
    options,
    stage,
    abort: new AbortController(),
  };
  jobs.value = [job, ...jobs.value];
  unfinished++;
  queue = queue.then(() => run(job));
}

export function startImports(parcels: Parcel[]): void {
  for (const parcel of parcels) start(parcel, mind.peek(), {});
}

export function dismiss(job: Job): void {
  jobs.value = jobs.value.filter((other) => other !== job);
}

export function runAgain(job: Job, options: Input = {}): void {
  dismiss(job);
  start(job.parcel, job.mind, { ...job.options, ...options });
}

addEventListener("beforeunload", (event) => {
  if (unfinished > 0) event.preventDefault();
});
