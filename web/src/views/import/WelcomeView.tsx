import { Check } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { SearchBox, typedQuery } from "../../parts/SearchBox";
import { Loaded } from "../../parts/States";
import { here, replace, to } from "../../route";
import { useReply } from "../../server/hooks";
import { useStatus } from "../../server/status";
import { Results } from "../search/SearchView";
import { DistilButton } from "./Distil";
import { DropZone } from "./DropZone";
import { WhereFrom } from "./ImportView";
import { Jobs } from "./Jobs";

const SUGGESTED = 3;
const SUGGESTED_WORDS = 6;

interface StepProps {
  number: number;
  title: string;
  isDone: boolean;
  children: ComponentChildren;
}

function Step({ number, title, isDone, children }: StepProps): VNode {
  return (
    <li class={isDone ? "done" : undefined}>
      <span class="step-number">{isDone ? <Check role="img" aria-label="Done" /> : number}</span>
      <div class="stack tight">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}

/** Questions that this very history can answer. */
function Suggestions(): VNode {
  const { conversations = [] } =
    useReply("timeline conversations", { limit: SUGGESTED }).reply ?? {};
  const subjects = conversations.map(
    ({ title, first }) => title ?? first.text.trim().split(/\s+/, SUGGESTED_WORDS).join(" "),
  );
  return (
    <div class="chips" role="group" aria-label="Suggestions">
      {[...new Set(subjects)].map((q) => (
        <button key={q} onClick={() => replace(here({ q, whole: 1 }))}>
          <bdi>{q}</bdi>
        </button>
      ))}
    </div>
  );
}

export function WelcomeView(): VNode {
  const status = useStatus();
  const isAsking = typedQuery() !== null;
  return (
    <>
      <Heading
        title="Welcome to Keepstone"
        about="One memory for every AI you use, kept on your own hardware. Three steps, and it is yours."
      />
      <Loaded query={status}>
        {({ counts: { items, facts } }) => (
          <ol class="first-steps">
            <Step number={1} title="Bring in your history" isDone={items > 0}>
              {items === 0 && <DropZone />}
              <Jobs />
              {items > 0 ? (
                <a href={to(["import"])}>Import more</a>
              ) : (
                <details>
                  <summary>Where do I get it?</summary>
                  <WhereFrom />
                </details>
              )}
            </Step>
            <Step number={2} title="Ask it something" isDone={items > 0 && isAsking}>
              {items === 0 ? (
                <p class="muted">Ask in plain words, and get back exactly what was said.</p>
              ) : (
                <>
                  <SearchBox label="Search your memory" isLarge />
                  {isAsking ? <Results count={SUGGESTED} /> : <Suggestions />}
                </>
              )}
            </Step>
            <Step number={3} title="See what it knows" isDone={facts > 0}>
              <p class="muted">
                Keepstone distils facts and a wiki, and checks every sentence against its source.
                The first time, it downloads a 330 MB model for that. To share it with your agents,
                run <code>keepstone connect</code>.
              </p>
              {items > 0 && (
                <div class="actions">
                  {facts === 0 ? (
                    <DistilButton isPrimary />
                  ) : (
                    <a class="button primary" href={to(["wiki"])}>
                      Open the wiki
                    </a>
                  )}
                </div>
              )}
            </Step>
          </ol>
        )}
      </Loaded>
    </>
  );
}
