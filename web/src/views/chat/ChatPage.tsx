import { MessageCircle, SlidersHorizontal } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Empty, Loaded, Notices, Problem } from "../../parts/States";
import { to } from "../../route";
import { ask, liveTurn } from "../../server/answering";
import type { Answer } from "../../server/assistant";
import { useChanges } from "../../server/changes";
import { useReply } from "../../server/hooks";
import { Offers } from "../assistant/Offers";
import { Composer } from "./Composer";
import { UnfinishedPlan } from "./Plans";
import { useFollowing } from "./scrolling";
import { Transcript } from "./Transcript";
import { useTurns } from "./turns";

function Beginning(): VNode {
  return (
    <Empty icon={MessageCircle} title="One conversation that never ends">
      <p>
        Ask about anything in your memory, and each answer shows its sources. Or try “remember that
        I take my tea black”, or “remind me in 2 hours to stretch”.
      </p>
    </Empty>
  );
}

export function ChatPage(): VNode {
  const [latest, showEarlier] = useTurns();
  const plans = useReply("plan list", { all: true });
  // That has only the newest, and an unfinished one must never drop out of sight.
  const unfinished = useReply("plan list");
  const models = useReply("chatmodel show");
  const name = useReply("assistant show").reply?.identity.name ?? "The assistant";
  const [last, setLast] = useState<Pick<Answer, "answer" | "stopped" | "notices">>();
  const followAgain = useFollowing();
  const live = liveTurn.value;
  const chosen = models.reply?.chosen;

  useChanges(() => {
    latest.retry();
    plans.retry();
    unfinished.retry();
  });
  // Once the turns have been read again, the stored answer takes the place of the streamed one.
  useLayoutEffect(() => {
    if (!live?.reply || latest.isLoading) return;
    const { answer, stopped, notices } = live.reply;
    setLast({ answer, stopped, notices });
    liveTurn.value = null;
  }, [live, latest.isLoading]);

  const send = async (text: string, think: boolean): Promise<void> => {
    setLast(undefined);
    followAgain();
    await ask(text, think, live ? live.after : latest.reply?.turns.at(-1)?.id);
  };
  return (
    <>
      <header class="chat-heading">
        <h1>Chat</h1>
        <a class="button" href={to(["chat", "assistant"])}>
          <SlidersHorizontal />
          Assistant
        </a>
      </header>
      <div class="chat-body stack">
        <Loaded query={latest}>
          {({ turns, more }) => (
            <>
              {turns.length === 0 && !live && chosen && <Beginning />}
              <Transcript
                turns={turns}
                live={live}
                plans={plans.reply?.plans ?? []}
                name={name}
                stoppedId={last?.stopped ? last.answer : null}
                onEarlier={more ? showEarlier : undefined}
              />
              <Notices notices={last?.notices} />
              <Problem error={unfinished.error} retry={unfinished.retry} />
              {unfinished.reply?.plans.map((plan) => (
                <UnfinishedPlan key={plan.id} plan={plan} />
              ))}
              <Problem error={models.error} retry={models.retry} />
              {models.reply && !chosen && (
                <section class="stack tight">
                  <Empty icon={MessageCircle} title="Choose a model to talk to">
                    <p>
                      The assistant is an AI that answers from your memory, and shows its sources.
                    </p>
                  </Empty>
                  <Offers models={models.reply} />
                </section>
              )}
            </>
          )}
        </Loaded>
      </div>
      {chosen && latest.reply && (
        <Composer onSend={send}>
          <bdi>{name}</bdi> is an AI, and can be wrong. Model:{" "}
          <a href={to(["chat", "assistant", "model"])}>{chosen}</a>
        </Composer>
      )}
    </>
  );
}
