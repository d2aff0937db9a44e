import type { VNode } from "preact";
import { Details } from "../../parts/Items";
import { Problem } from "../../parts/States";
import { announce } from "../../parts/Toast";
import { to } from "../../route";
import { change } from "../../server/call";
import { useAction, useReply } from "../../server/hooks";
import { capitalised, date } from "../../text/format";

/** Shows nothing unless some are waiting. */
export function Proposals(): VNode {
  const { reply, error, retry } = useReply("review proposals");
  const action = useAction();
  const rule = (verb: "accept" | "dismiss", id: string): void =>
    action.run(async () => {
      const { notices } = await change(`assistant ${verb}`, { id });
      announce(verb === "accept" ? "Its identity has a new version." : "Dismissed.", notices);
    });
  if (!reply?.entries.length) return <Problem error={error} retry={retry} />;
  return (
    <section class="stack tight">
      <h2 class="label">Proposed for the assistant</h2>
      <ul class="rows wordy" aria-label="Proposals">
        {reply.entries.map(({ id, text, time, source }) => (
          <li key={id} class="with-action">
            <a class="row" href={to(["item", source])}>
              <span class="said" dir="auto">
                {capitalised(text)}
              </span>
              <Details parts={["From what you said", date(time)]} />
            </a>
            <button onClick={() => rule("accept", id)}>Accept</button>
            <button onClick={() => rule("dismiss", id)}>Dismiss</button>
          </li>
        ))}
      </ul>
      <Problem error={action.error} />
    </section>
  );
}
