import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { LiveTurn } from "../../server/answering";
import type { ChatTurn, Plan } from "../../server/assistant";
import { splitAtMarks, UNVERIFIED } from "../../text/answers";
import { LiveMessages, Message } from "./Messages";
import { FinishedPlan, isUnfinished } from "./Plans";
import { useKeptPlace } from "./scrolling";

interface TranscriptProps {
  turns: ChatTurn[];
  live: LiveTurn | null;
  plans: Plan[];
  name: string;
  stoppedId?: string | null;
  /** Absent at the beginning of the conversation. */
  onEarlier?: () => void;
}

/** Tells a screen reader of each new answer once, when it is whole. */
function Spoken({ turn }: { turn?: ChatTurn }): VNode {
  const alreadyThere = useRef(turn?.id).current;
  const pieces = turn && turn.id !== alreadyThere ? splitAtMarks(turn.text) : [];
  return (
    <p class="unseen" role="status">
      {pieces.filter(({ mark }) => !mark || mark === UNVERIFIED).map(({ text }) => text)}
    </p>
  );
}

export function Transcript(props: TranscriptProps): VNode {
  const { live, name, onEarlier } = props;
  const list = useRef<HTMLOListElement>(null);
  const keepPlace = useKeptPlace(props.turns[0]?.id);
  // The question of a turn under way may be stored already, and must not be shown twice.
  const end = props.turns.findIndex(({ id }) => id === live?.after);
  const turns = live && (end >= 0 || !live.after) ? props.turns.slice(0, end + 1) : props.turns;
  const finished = props.plans.filter((plan) => !isUnfinished(plan) && plan.goals.length > 0);
  const plansUnder = (turn: ChatTurn): Plan[] =>
    finished.filter(
      ({ trace }) =>
        trace === turn.trace && turn === turns.findLast((each) => each.trace === trace),
    );
  return (
    <>
      {onEarlier && (
        <button
          class="more"
          onClick={() => {
            keepPlace(list.current?.firstElementChild);
            onEarlier();
          }}
        >
          Show earlier turns
        </button>
      )}
      <ol class="turns" aria-label="Conversation" ref={list}>
        {turns.map((turn) => (
          <Message key={turn.id} turn={turn} name={name} isStopped={turn.id === props.stoppedId}>
            {plansUnder(turn).map((plan) => (
              <FinishedPlan key={plan.id} plan={plan} />
            ))}
          </Message>
        ))}
        {live && <LiveMessages turn={live} name={name} />}
      </ol>
      <Spoken turn={turns.findLast(({ role }) => role === "assistant")} />
    </>
  );
}
