// The turns of the chat: those that are stored, and the one under way.

import { Trash2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Details } from "../../parts/Items";
import { to } from "../../route";
import type { LiveTurn } from "../../server/answering";
import type { ChatTurn } from "../../server/assistant";
import { dateAndTime } from "../../text/format";
import { askToForget } from "../forget/ForgetDialog";
import { AnswerText } from "./AnswerText";

function Question({ text }: { text: string }): VNode {
  return (
    <p class="said as-written" dir="auto">
      {text}
    </p>
  );
}

interface MessageProps {
  turn: ChatTurn;
  /** The assistant's. */
  name: string;
  isStopped: boolean;
  children?: ComponentChildren;
}

export function Message({ turn, name, isStopped, children }: MessageProps): VNode {
  const isOwn = turn.role === "user";
  return (
    <li class={isOwn ? "turn own" : "turn"} tabIndex={-1}>
      <div class="turn-heading">
        <Details parts={[isOwn ? "You" : name, dateAndTime(turn.time)]}>
          {isStopped && <span class="badge">Stopped</span>}
          {!isOwn && turn.trace && <a href={to(["chat", "trace", turn.trace])}>Trace</a>}
        </Details>
        <button
          class="icon"
          aria-label="Forget this"
          title="Forget this"
          onClick={() => askToForget({ ids: [turn.id] })}
        >
          <Trash2 />
        </button>
      </div>
      {isOwn ? (
        <Question text={turn.text} />
      ) : (
        <AnswerText text={turn.text} sources={turn.sources} />
      )}
      {children}
    </li>
  );
}

export function LiveMessages({ turn, name }: { turn: LiveTurn; name: string }): VNode {
  const doing = turn.isStopping ? "Stopping…" : turn.text ? "Writing…" : "Thinking…";
  return (
    <>
      <li class="turn own">
        <div class="turn-heading">
          <Details parts={["You"]} />
        </div>
        <Question text={turn.question} />
      </li>
      <li class="turn">
        <div class="turn-heading">
          <Details parts={[name, !turn.reply && doing]} />
        </div>
        {turn.text || turn.reply ? (
          <AnswerText text={turn.text} sources={turn.reply?.sources ?? null} />
        ) : (
          <span class="thinking" />
        )}
      </li>
    </>
  );
}
