import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Loaded, Notices, Problem, Sentence } from "../../parts/States";
import { to } from "../../route";
import { call, change, mind, revision } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import type { Reply, Status } from "../../server/replies";
import { useStatus } from "../../server/status";
import { running, withProgress } from "../../server/work";
import { ago, counted, number, size } from "../../text/format";
import { indexByMeaning } from "../import/queue";

const TONES = {
  good: { Icon: CircleCheck, label: "Fine" },
  warn: { Icon: TriangleAlert, label: "Needs attention" },
  bad: { Icon: CircleAlert, label: "Problem" },
  unknown: { Icon: CircleDashed, label: "Unknown" },
};
/** A larger mind takes more than a moment. */
const CHECKED_UNASKED_BYTES = 10e6;
const STALE_PROOF_MS = 30 * 86_400_000;

interface FindingProps {
  about: string;
  tone: keyof typeof TONES;
  verdict: string;
  children?: ComponentChildren;
}

function Finding({ about, tone, verdict, children }: FindingProps): VNode {
  const { Icon, label } = TONES[tone];
  return (
    <section class="card finding" aria-label={about}>
      <h2 class="label">{about}</h2>
      <p class={`verdict ${tone}`} role="status">
        <Icon role="img" aria-label={label} />
        {verdict}
      </p>
      {children}
    </section>
  );
}

function Mode({ status: { mode, counts, models } }: { status: Status }): VNode {
  const { embedded, passages } = counts;
  const isTurnedOff = models.embedding.name === "none";
  if (mode === "fallback") {
    return (
      <Finding about="Search mode" tone="bad" verdict="Only the spare copy answers">
        <p>
          The mind cannot be opened. Run <code>keepstone verify --repair</code>.
        </p>
      </Finding>
    );
  }
  const isBehind = embedded < passages && !isTurnedOff;
  return (
    <Finding
      about="Search mode"
      tone={isBehind ? "warn" : "good"}
      verdict={mode === "hybrid" ? "By keywords and by meaning" : "By keywords only"}
    >
      <p>
        {isTurnedOff
          ? "The embedding model is turned off in the settings."
          : `${number(embedded)} of ${counted(passages, "passage")} are indexed by meaning.`}
      </p>
      {isBehind && !running("embed") && (
        <button onClick={() => void indexByMeaning(mind.value)}>Index the rest</button>
      )}
    </Finding>
  );
}

function Integrity({ bytes }: Pick<Status, "bytes">): VNode {
  const isEmpty = bytes === 0;
  const [found, setFound] = useState<Reply<"verify">>();
  const action = useAction();
  const check = (): void => action.run(() => withProgress(call("verify")).then(setFound));
  useEffect(() => {
    if (!isEmpty && bytes < CHECKED_UNASKED_BYTES) check();
  }, []);
  const verdict = found?.ok ? "Nothing has been altered" : "Damage was found";
  return (
    <Finding
      about="Integrity"
      tone={found ? (found.ok ? "good" : "bad") : "unknown"}
      verdict={found ? verdict : isEmpty ? "Nothing to check yet" : "Not checked in this visit"}
    >
      <p>
        {found?.ok ? (
          `All ${counted(found.events, "event")} match their hashes and signatures.`
        ) : (
          <Sentence text={found?.error?.message ?? "Every event is hashed, chained and signed."} />
        )}
      </p>
      <Notices notices={found && [...found.problems, ...found.notices]} />
      <Problem error={action.error} />
      {!isEmpty && (
        <button aria-disabled={action.isBusy} onClick={check}>
          {action.isBusy ? "Checking…" : found ? "Check again" : "Check now"}
        </button>
      )}
    </Finding>
  );
}

function Backups({ backups }: Pick<Status, "backups">): VNode {
  const proofs = backups.flatMap(({ minds }) => minds.flatMap(({ proven_at }) => proven_at ?? []));
  const proven = proofs.sort().at(-1);
  const isFresh = proven !== undefined && Date.now() - Date.parse(proven) < STALE_PROOF_MS;
  const unproven = backups.length > 0 ? "No backup has been proven" : "There is no backup";
  return (
    <Finding
      about="Last proven restore"
      tone={isFresh ? "good" : "warn"}
      verdict={proven ? `Restored in a trial ${ago(proven)}` : unproven}
    >
      {backups.map(({ path, reachable, minds: [held] }) => (
        <p key={path}>
          <code>{path}</code> {held?.backed_up_at && `was written ${ago(held.backed_up_at)}.`}
          {!reachable && " It is out of reach now."}
        </p>
      ))}
      {!isFresh && (
        <p>
          <code>keepstone backup FOLDER</code> makes an encrypted one, and proves that it restores.
        </p>
      )}
    </Finding>
  );
}

function Erasures({ pending }: Pick<Status, "pending">): VNode {
  if (pending.length === 0) {
    return (
      <Finding about="Pending erasures" tone="good" verdict="None">
        <p>What you forgot is gone from this mind and from its registered backups.</p>
      </Finding>
    );
  }
  return (
    <Finding
      about="Pending erasures"
      tone="warn"
      verdict={`${number(pending.length)} still to finish`}
    >
      <Notices notices={pending} />
      <button onClick={() => revision.value++}>Try again</button>
    </Finding>
  );
}

function Waiting(): VNode {
  const contests = useReply("review contested");
  const flagged = useReply("list", { flagged: true, limit: 1 });
  if (!contests.reply || !flagged.reply) {
    return (
      <Finding about="Reviews waiting" tone="unknown" verdict="Not yet counted">
        <Problem error={contests.error ?? flagged.error} />
      </Finding>
    );
  }
  const total = contests.reply.total + flagged.reply.total;
  return (
    <Finding
      about="Reviews waiting"
      tone={total ? "warn" : "good"}
      verdict={total ? `${number(total)} for you` : "None"}
    >
      <p>
        {counted(contests.reply.total, "contradiction")}, and {counted(flagged.reply.total, "item")}{" "}
        flagged as an order to a model.
      </p>
      <a href={to(["trust", "reviews"])}>Open the reviews</a>
    </Finding>
  );
}

function Agents({ paused }: Pick<Status, "paused">): VNode {
  const grants = useReply("token list");
  const action = useAction();
  const all = grants.reply?.grants ?? [];
  const read = all.reduce((sum, grant) => sum + grant.read_in_last_hour, 0);
  const verdict = grants.reply
    ? counted(all.length, "agent or token", "agents and tokens")
    : "Not yet counted";
  return (
    <Finding
      about="Agents"
      tone={paused ? "warn" : grants.reply ? "good" : "unknown"}
      verdict={paused ? "Recording is paused" : verdict}
    >
      {grants.reply && (
        <p>
          They read {counted(read, "item")} in the last hour.{" "}
          <a href={to(["trust", "reads"])}>See what</a>
        </p>
      )}
      <Problem error={action.error ?? grants.error} />
      <button onClick={() => action.run(() => change(paused ? "resume" : "pause"))}>
        {paused ? "Resume recording" : "Pause recording"}
      </button>
    </Finding>
  );
}

export function Overview(): VNode {
  const query = useStatus();
  useEffect(() => {
    if (!query.isLoading) query.retry();
  }, []);
  return (
    <Loaded query={query}>
      {(status) => (
        <>
          {status.notices.some((notice) => !status.pending.includes(notice)) && (
            <section class="card warn stack tight">
              <h2 class="label">Notices</h2>
              <Notices
                notices={status.notices.filter((notice) => !status.pending.includes(notice))}
              />
            </section>
          )}
          <div class="findings">
            <Mode status={status} />
            <Integrity bytes={status.bytes} />
            <Backups backups={status.backups} />
            <Erasures pending={status.pending} />
            <Waiting />
            <Agents paused={status.paused} />
          </div>
          <p class="muted small">
            The mind “{status.mind}” takes {size(status.bytes)} at <code>{status.path}</code>.
            Keepstone {status.version}, with{" "}
            <a href="licences.txt" target="_blank">
              these libraries
            </a>
            .
          </p>
        </>
      )}
    </Loaded>
  );
}
