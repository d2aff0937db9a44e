import { Inbox, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { ConversationList } from "../../parts/Conversations";
import { Heading } from "../../parts/Frame";
import { ItemList } from "../../parts/Items";
import { SearchBox, typedQuery } from "../../parts/SearchBox";
import { Empty, Loaded, Notices } from "../../parts/States";
import { here, numberOption, replace, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Reply } from "../../server/replies";
import { useStatus } from "../../server/status";
import { counted } from "../../text/format";
import { askToForget } from "../forget/ForgetDialog";
import { chosenFilters, Filters } from "./Filters";

const RESULTS_AT_A_TIME = 20;
const MOST_RESULTS = 500;
const RECENT = 8;

function NothingFound(): VNode {
  return (
    <Empty icon={SearchX} title="Nothing close to that">
      <p>Try other words, or fewer filters.</p>
      {!route.value.options.loose && (
        <button onClick={() => replace(here({ loose: 1 }))}>Show the nearest anyway</button>
      )}
    </Empty>
  );
}

function Found({
  reply,
  query,
  wanted,
}: {
  reply: Reply<"recall">;
  query: string;
  wanted: number;
}): VNode {
  const { results, completed, relevance } = reply;
  return (
    <>
      <p class="muted small" role="status">
        {results.length > 0 && counted(results.length, "result")}
        {results.length > 0 && completed && (
          <>
            {" for "}
            <bdi class="strong">{completed}</bdi>. Press Enter for just what you typed
          </>
        )}
        {results.length > 0 && relevance === "weak" && ". None is a close match"}
      </p>
      {results.length === 0 ? <NothingFound /> : <ItemList items={results} label="Results" />}
      {results.length > 0 && (
        <div class="actions spread">
          {results.length >= wanted && wanted < MOST_RESULTS && (
            <button onClick={() => replace(here({ results: wanted + RESULTS_AT_A_TIME }))}>
              Show more
            </button>
          )}
          <button
            class="link quiet"
            onClick={() =>
              askToForget({ matching: (completed ?? query).trim(), ...chosenFilters() })
            }
          >
            Forget all that holds these words…
          </button>
        </div>
      )}
      <Notices notices={reply.notices.filter((notice) => !notice.includes("--loose"))} />
    </>
  );
}

/** For what is in the search box, if anything. */
export function Results({ count = RESULTS_AT_A_TIME }): VNode | null {
  const typed = typedQuery();
  const k = Math.min(numberOption("results") || count, MOST_RESULTS);
  const loose = Boolean(route.value.options.loose);
  const found = useReply("recall", typed && { ...typed, ...chosenFilters(), k, loose });
  if (!typed) return null;
  return (
    <Loaded query={found}>
      {(reply) => <Found reply={reply} query={typed.query} wanted={k} />}
    </Loaded>
  );
}

function Recent(): VNode {
  const filters = chosenFilters();
  const recent = useReply("timeline conversations", { ...filters, limit: RECENT });
  return (
    <Loaded query={recent}>
      {({ conversations }) =>
        conversations.length > 0 ? (
          <section class="stack tight">
            <h2 class="label">Most recent</h2>
            <ConversationList conversations={conversations} />
          </section>
        ) : Object.values(filters).some(Boolean) ? (
          <Empty icon={SearchX} title="Nothing passes these filters" />
        ) : (
          <Empty icon={Inbox} title="No chats or notes yet">
            <p>Bring in your chats and notes, and they can be searched within seconds.</p>
            <a class="button primary" href={to(["import"])}>
              Import
            </a>
          </Empty>
        )
      }
    </Loaded>
  );
}

export function SearchView(): VNode {
  const counts = useStatus().reply?.counts;
  // The first unfinished word has the server gather its vocabulary, so that is done beforehand.
  useReply("recall", counts?.items ? { query: "zqzq", partial: true, k: 1 } : null);
  const held = counts && [
    counted(counts.messages, "message"),
    counted(counts.documents, "document"),
    counted(counts.facts, "fact"),
  ];
  return (
    <>
      <Heading title="Search" about={held?.join(" · ") ?? "\u00A0"} />
      <div class="stack tight">
        <SearchBox label="Search your memory" isLarge />
        <Filters />
      </div>
      {typedQuery() ? <Results /> : <Recent />}
    </>
  );
}
