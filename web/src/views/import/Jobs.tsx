import { CircleCheck, X } from "lucide-preact";
import type { VNode } from "preact";
import { Progress, WorkProgress } from "../../parts/Progress";
import { Notices, Problem } from "../../parts/States";
import { mind } from "../../server/call";
import type { Imported } from "../../server/replies";
import { running } from "../../server/work";
import { counted, number, sourceName } from "../../text/format";
import { askToForget } from "../forget/ForgetDialog";
import { dismiss, jobs, runAgain, type Job } from "./queue";

function summaryOf({ added, updated, unchanged, skipped, sources }: Imported): string {
  const from = new Intl.ListFormat("en").format(Object.keys(sources).map(sourceName));
  return [
    added > 0 ? `Added ${counted(added, "item")} (${from}).` : "Nothing was added.",
    updated > 0 && `${number(updated)} of them replaced an earlier version.`,
    unchanged > 0 && `${number(unchanged)} ${unchanged === 1 ? "was" : "were"} here already.`,
    skipped > 0 && `${number(skipped)} could not be read.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function Outcome({ job, reply }: { job: Job; reply: Imported }): VNode {
  return (
    <>
      <p class="outcome" role="status">
        <CircleCheck />
        {summaryOf(reply)}
      </p>
      <Notices notices={[...reply.notices, ...reply.warnings]} />
      {(reply.import !== null || reply.held_back > 0) && (
        <div class="actions">
          {reply.held_back > 0 && (
            <button onClick={() => runAgain(job, { readmit: true, yes: true })}>
              Let in what was forgotten
            </button>
          )}
          {reply.import && (
            <button
              class="link quiet"
              onClick={() =>
                askToForget(
                  { import: reply.import, mind: job.mind },
                  { onForgotten: () => dismiss(job) },
                )
              }
            >
              Forget this import…
            </button>
          )}
        </div>
      )}
    </>
  );
}

function DateOrderChoice({ job, message }: { job: Job; message: string }): VNode | null {
  if (!message.includes("--date-order")) return null;
  return (
    <div class="actions">
      <button onClick={() => runAgain(job, { date_order: "day-first" })}>
        The day comes first
      </button>
      <button onClick={() => runAgain(job, { date_order: "month-first" })}>
        The month comes first
      </button>
    </div>
  );
}

function JobStage({ job }: { job: Job }): VNode {
  const stage = job.stage.value;
  const storing = running("upload");
  switch (stage.is) {
    case "waiting":
      return <p class="muted">Waiting its turn</p>;
    case "packing":
      return <Progress label="Gathering the files" />;
    case "sending":
      return <Progress label="Sending" {...stage} inBytes onStop={() => job.abort.abort()} />;
    case "reading":
      return storing ? <WorkProgress work={storing} /> : <Progress label="Importing" />;
    case "done":
      return <Outcome job={job} reply={stage.reply} />;
    case "failed":
      return (
        <>
          <Problem error={stage.error} retry={() => runAgain(job)} />
          <DateOrderChoice job={job} message={stage.error.message} />
        </>
      );
  }
}

export function Jobs(): VNode | null {
  const shown = jobs.value;
  if (shown.length === 0) return null;
  return (
    <ul class="stack tight" aria-label="Imports">
      {shown.map((job) => (
        <li key={job.number} class="card stack tight">
          <div class="job-heading">
            <strong dir="auto">{job.parcel.name}</strong>
            {job.mind !== mind.value && <span class="badge">{job.mind || "The usual mind"}</span>}
            {["done", "failed"].includes(job.stage.value.is) && (
              <button class="icon" aria-label="Dismiss" onClick={() => dismiss(job)}>
                <X />
              </button>
            )}
          </div>
          <JobStage job={job} />
        </li>
      ))}
    </ul>
  );
}
