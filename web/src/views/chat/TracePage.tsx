import type { VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { Loaded, Notices } from "../../parts/States";
import { here, to } from "../../route";
import type { Stage } from "../../server/assistant";
import { useReply } from "../../server/hooks";
import { capitalised, dateAndTime } from "../../text/format";
import { AnswerText } from "./AnswerText";
import { Goals } from "./Plans";

/** As long as the mark of a citation. */
const SHORT_ID = 10;

function PlanOf({ id }: { id: string }): VNode {
  return (
    <Loaded query={useReply("plan show", { id })}>
      {({ plans }) => (
        <div class="plan">
          <Goals goals={plans[0]?.goals ?? []} />
        </div>
      )}
    </Loaded>
  );
}

/** A plan and its goals are no items, so they cannot be opened as sources. */
function goalsIn(stages: Stage[]): string[] {
  return stages.flatMap(({ stage, items }) =>
    ["plan", "permission"].includes(stage) ? items : [],
  );
}

function Step({ stage, all }: { stage: Stage; all: Stage[] }): VNode {
  const items = [...new Set(stage.items)].filter((id) => !goalsIn(all).includes(id));
  return (
    <li>
      <span class="when">{capitalised(stage.stage)}</span>
      <p class="as-written" dir="auto">
        {stage.text}
      </p>
      {stage.stage === "plan" && stage.items[0] && <PlanOf id={stage.items[0]} />}
      {items.length > 0 && (
        <div class="ids">
          {items.map((id) => (
            <a key={id} href={here({ source: id })}>
              {id.slice(-SHORT_ID)}
            </a>
          ))}
        </div>
      )}
    </li>
  );
}

export function TracePage({ id }: { id: string }): VNode {
  const trace = useReply("trace", { id });
  const began = trace.reply?.stages[0]?.time ?? "";
  return (
    <>
      <Heading
        title="Trace"
        up={["Chat", to(["chat"])]}
        about={`Each step of one turn, as the log has it${began && `, from ${dateAndTime(began)}`}.`}
      />
      <Loaded query={trace}>
        {({ question, answer, stages, notices }) => (
          <>
            <Notices notices={notices} />
            {question && (
              <section class="card stack tight">
                <h2 class="label">You said</h2>
                <p class="said as-written" dir="auto">
                  {question}
                </p>
              </section>
            )}
            <ol class="history stages" aria-label="Stages">
              {stages.map((stage) => (
                <Step key={stage.id + stage.stage} stage={stage} all={stages} />
              ))}
            </ol>
            {answer && (
              <section class="card stack tight">
                <h2 class="label">The answer</h2>
                <AnswerText text={answer} sources={stages.flatMap(({ items }) => items)} />
              </section>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
