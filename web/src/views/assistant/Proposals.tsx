import type { VNode } from "preact";
import { Details } from "../../parts/Items";
import { Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { to } from "../../route";
import type { Proposal } from "../../server/assistant";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { capitalised, date } from "../../text/format";

const KINDS = [
  {
    about: "identity",
    heading: "Proposed for the assistant",
    label: "Proposals",
    accepted: "Its identity has a new version.",
  },
  {
    about: "fact",
    heading: "Facts from a former merger",
    label: "Proposed facts",
    accepted: "It is a fact now.",
  },
] as const;

function Wording({ proposal: { text, time, source, stale } }: { proposal: Proposal }): VNode {
  const [first] = source.split(/\s/);
  const origin = stale
    ? "Made on a device that was no longer the merger"
    : first
      ? "From what you said"
      : "Asked for on a device that is not the merger";
  const words = (
    <>
      <span class="said" dir="auto">
        {capitalised(text)}
      </span>
      <Details parts={[origin, date(time)]} />
    </>
  );
  return first ? (
    <a class="row" href={to(["item", first])}>
      {words}
    </a>
  ) : (
    <div class="row">{words}</div>
  );
}

/** Shows nothing unless some are waiting. */
export function Proposals({ only }: { only?: Proposal["about"] }): VNode {
  const { reply, error, retry } = useReply("review proposals");
  const action = useAction();
  const rule = (verb: "accept" | "dismiss", id: string, done: string): void =>
    action.run(async () => announce(done, (await change(`assistant ${verb}`, { id })).notices));
  return (
    <>
      {KINDS.map(({ about, heading, label, accepted }) => {
        const waiting = reply?.entries.filter((entry) => entry.about === about) ?? [];
        if (waiting.length === 0 || (only && only !== about)) return null;
        return (
          <section key={about} class="stack tight">
            <h2 class="label">{heading}</h2>
            <ul class="rows wordy" aria-label={label}>
              {waiting.map((proposal) => (
                <li key={proposal.id} class="with-action">
                  <Wording proposal={proposal} />
                  <button onClick={() => rule("accept", proposal.id, accepted)}>Accept</button>
                  <button onClick={() => rule("dismiss", proposal.id, "Dismissed.")}>
                    Dismiss
                  </button>
                </li>
              ))}
            </ul>
          </section>
        );
      })}
      <Problem error={error} retry={retry} />
      <Problem error={action.error} />
    </>
  );
}
