import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  Hand,
  Hourglass,
  type LucideIcon,
} from "lucide-preact";
import type { VNode } from "preact";
import { Details } from "../../parts/Items";
import { Progress } from "../../parts/Progress";
import { Problem, Sentence } from "../../parts/States";
import type { Goal, GoalState, Plan } from "../../server/assistant";
import { change } from "../../server/call";
import { useAction } from "../../server/hooks";
import { running, stopWork, withProgress } from "../../server/work";
import { splitAtUnseen } from "../../text/answers";
import { dateAndTime } from "../../text/format";

const STATES: Record<GoalState, [label: string, icon: LucideIcon, tone?: string]> = {
  no_action: ["No action", CircleMinus],
  pending: ["Not begun", CircleDashed],
  waiting: ["Waiting for you", Hand, "warn"],
  started: ["Started", Hourglass, "warn"],
  achieved: ["Done", CircleCheck, "good"],
  failed: ["Failed", CircleX, "bad"],
  refused: ["Refused", Ban, "bad"],
  declined: ["Declined", CircleMinus],
  cancelled: ["Cancelled", CircleMinus],
};

export function isUnfinished({ state }: Plan): boolean {
  return state === "pending" || state === "waiting" || state === "started";
}

function waitsIn(goals: Goal[]): boolean {
  return goals.some((goal) => goal.state === "waiting" || waitsIn(goal.goals));
}

function State({ state }: { state: GoalState }): VNode {
  const [label, , tone = ""] = STATES[state];
  return <span class={`badge ${tone}`}>{label}</span>;
}

type Decide = (action: "approve" | "decline" | "resume" | "cancel", id: string) => void;

function Approval({ goal, decide }: { goal: Goal; decide?: Decide }): VNode {
  return (
    <>
      <pre class="command" role="group" aria-label="The command">
        {splitAtUnseen(goal.argument ?? "").map(({ text, mark }, n) =>
          mark ? <mark key={n}>{mark}</mark> : text,
        )}
      </pre>
      <p class="muted small">
        <Sentence text={goal.reason ?? ""} />
      </p>
      {decide && (
        <div class="actions">
          <button class="primary" onClick={() => decide("approve", goal.id)}>
            Approve
          </button>
          <button onClick={() => decide("decline", goal.id)}>Decline</button>
        </div>
      )}
    </>
  );
}

export function Goals({ goals, decide }: { goals: Goal[]; decide?: Decide }): VNode | null {
  if (goals.length === 0) return null;
  return (
    <ol class="goals">
      {goals.map((goal) => {
        const [, Icon, tone] = STATES[goal.state];
        const isAsking = goal.state === "waiting" && goal.tool !== null;
        return (
          <li key={goal.id} class={tone}>
            <Icon />
            <div class="stack tight">
              <p>
                <bdi>{isAsking ? "Run a command" : goal.text}</bdi> <State state={goal.state} />
              </p>
              {isAsking && <Approval goal={goal} decide={decide} />}
              {goal.reason && !isAsking && (
                <p class="muted small">
                  <Sentence text={goal.reason} />
                </p>
              )}
              {goal.evidence && (
                <details>
                  <summary>
                    {goal.evidence.is_signed ? "Signed evidence" : "Evidence, not signed"}
                  </summary>
                  <pre tabIndex={0}>{goal.evidence.output || "It printed nothing."}</pre>
                </details>
              )}
              <Goals goals={goal.goals} decide={decide} />
            </div>
          </li>
        );
      })}
    </ol>
  );
}

export function FinishedPlan({ plan }: { plan: Plan }): VNode {
  return (
    <details class="plan">
      <summary>
        Plan <State state={plan.state} />
      </summary>
      <Goals goals={plan.goals} />
    </details>
  );
}

export function UnfinishedPlan({ plan }: { plan: Plan }): VNode {
  const action = useAction();
  const work = running("plan");
  const isBusy = action.isBusy || work !== undefined;
  const decide: Decide = (verb, id) =>
    action.run(() => withProgress(change("plan", { action: verb, id })));
  return (
    <section class="card plan stack tight" aria-label="Unfinished plan">
      <div class="actions spread">
        <h2 class="label">Unfinished plan</h2>
        <Details parts={[dateAndTime(plan.time)]} />
      </div>
      <Goals goals={plan.goals} decide={isBusy ? undefined : decide} />
      <Problem error={action.error} />
      {isBusy ? (
        <Progress label="Carrying out a plan" onStop={work && (() => void stopWork(work))} />
      ) : (
        <div class="actions end">
          {!waitsIn(plan.goals) && (
            <button onClick={() => decide("resume", plan.id)}>Resume</button>
          )}
          <button class="link quiet" onClick={() => decide("cancel", plan.id)}>
            Cancel the plan
          </button>
        </div>
      )}
    </section>
  );
}
