import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Heading } from "../../parts/Frame";
import { Details, isMarkdown, linkTo } from "../../parts/Items";
import { Loaded, Notices } from "../../parts/States";
import { replace, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Item, Reply } from "../../server/replies";
import { capitalised, sourceName } from "../../text/format";
import { parseRanges } from "../../text/ranges";
import { askToForget } from "../forget/ForgetDialog";
import { Turn } from "./Turn";

const TURNS_AT_FIRST = 30;
const TURNS_AT_A_TIME = 100;
/** Beyond this, the view moves on to another turn, so that the page stays light. */
const MOST_ON_A_SIDE = 500;

interface Reach {
  before: number;
  after: number;
}

function More(props: {
  label: string;
  next?: Item;
  shown: number;
  onMore: () => void;
}): VNode | null {
  if (!props.next) return null;
  return props.shown < MOST_ON_A_SIDE ? (
    <button class="more" onClick={props.onMore}>
      {props.label}
    </button>
  ) : (
    <a class="button more" href={linkTo(props.next)}>
      {props.label}
    </a>
  );
}

interface TurnsProps {
  item: Reply<"show">;
  reach: Reach;
  onReach: (reach: Reach) => void;
}

function Turns({ item, reach, onReach }: TurnsProps): VNode {
  const [isAsWritten, setAsWritten] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const turns = [...item.before.slice(-reach.before), item, ...item.after.slice(0, reach.after)];
  const marks = parseRanges(route.value.options.mark);
  const { conversation } = item;
  const extend = (side: keyof Reach): void =>
    onReach({ ...reach, [side]: reach[side] + TURNS_AT_A_TIME });
  useLayoutEffect(() => {
    const turn = list.current?.querySelector<HTMLElement>("[aria-current]");
    const target = turn?.querySelector("mark") ?? turn;
    turn?.focus({ preventScroll: true });
    if (target && target.getBoundingClientRect().top > innerHeight / 2)
      target.scrollIntoView({ block: target.offsetHeight > innerHeight / 2 ? "start" : "center" });
  }, []);
  return (
    <>
      <Heading
        title={item.title ?? (conversation ? "Conversation" : capitalised(item.kind))}
        up={["Back"]}
        about={<Details parts={[item.source && sourceName(item.source), item.project]} />}
      >
        {turns.some(isMarkdown) && (
          <label class="check">
            <input
              type="checkbox"
              checked={isAsWritten}
              onChange={() => setAsWritten(!isAsWritten)}
            />
            Exact text{" "}
          </label>
        )}
        {conversation && turns.length > 1 && (
          <button onClick={() => askToForget({ conversation }, { exit: to(["search"]) })}>
            <Trash2 />
            Forget conversation
          </button>
        )}
      </Heading>
      <Notices notices={item.notices} />
      <More
        label="Show earlier turns"
        next={item.before.at(-reach.before - 1)}
        shown={reach.before}
        onMore={() => extend("before")}
      />
      <ol class="turns" ref={list}>
        {turns.map((turn) => {
          const neighbour = item.after[0] ?? item.before.at(-1);
          const exit = neighbour ? linkTo(neighbour) : to(["search"]);
          return (
            <Turn
              key={turn.id}
              item={turn}
              marks={turn === item ? marks : null}
              replacedBy={turn === item ? item.replaced_by : []}
              isAsWritten={isAsWritten}
              onForget={() => askToForget({ ids: [turn.id] }, turn === item ? { exit } : {})}
            />
          );
        })}
      </ol>
      <More
        label="Show later turns"
        next={item.after[reach.after]}
        shown={reach.after}
        onMore={() => extend("after")}
      />
    </>
  );
}

/** Opens any item by its id: a turn within its conversation, or a document. */
export function ConversationView({ path: [id] }: { path: string[] }): VNode {
  const [reach, setReach] = useState<Reach>({ before: TURNS_AT_FIRST, after: TURNS_AT_FIRST });
  const shown = useReply("show", { id, around: Math.max(reach.before, reach.after) + 1 });
  const kind = shown.reply?.kind;
  useEffect(() => {
    if (shown.reply && (kind === "fact" || kind === "procedure")) replace(linkTo(shown.reply));
  }, [kind]);
  return (
    <Loaded query={shown}>
      {(item) => <Turns item={item} reach={reach} onReach={setReach} />}
    </Loaded>
  );
}
