import { Trash2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Badges, Details, Excerpt, isMarkdown, linkTo, whoSaid } from "../../parts/Items";
import { Markdown } from "../../parts/Markdown";
import type { Brief, Item } from "../../server/replies";
import { counted, dateAndTime } from "../../text/format";
import { inUnits, type Range } from "../../text/ranges";

const SHOWN_OF_OTHERS = 6000;
const SHOWN_OF_THE_CHOSEN = 60_000;
const LONGEST_FORMATTED = 60_000;

interface TurnProps {
  item: Item;
  /** In bytes. Null unless this is the turn that was asked for. */
  marks: Range[] | null;
  replacedBy: Brief[];
  isAsWritten: boolean;
  onForget: () => void;
}

/** Formatting moves the bytes, so the marked words are looked for instead. */
function marking(text: string, marks: Range[]): ((part: string) => ComponentChildren) | undefined {
  const words = inUnits(text, marks)
    .map((range) => text.slice(...range).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"))
    .filter(Boolean);
  if (words.length === 0) return undefined;
  const pattern = new RegExp(`(?<![a-zA-Z])(${words.join("|")})`);
  return (part) =>
    part.split(pattern).map((piece, n) => (n % 2 ? <mark key={n}>{piece}</mark> : piece));
}

export function Turn({ item, marks, replacedBy, isAsWritten, onForget }: TurnProps): VNode {
  const [length, setLength] = useState(marks ? SHOWN_OF_THE_CHOSEN : SHOWN_OF_OTHERS);
  const { text } = item;
  const isCut = text.length > length;
  // A quoted sentence may span formatting, so it is marked in the text as written.
  const marksAQuote = marks?.some(([begin, end]) => end - begin > 40);

  const isFormatted =
    isMarkdown(item) && !isAsWritten && !isCut && !marksAQuote && text.length <= LONGEST_FORMATTED;
  return (
    <li
      class={`turn ${item.role === "user" ? "own" : item.kind}`}
      aria-current={marks ? "true" : undefined}
      tabIndex={marks ? -1 : undefined}
    >
      <div class="turn-heading">
        <Details
          parts={[whoSaid(item), item.occurred_at && dateAndTime(item.occurred_at), item.model]}
        >
          <Badges item={item} />
        </Details>
        <button class="icon" aria-label="Forget this" title="Forget this" onClick={onForget}>
          <Trash2 />
        </button>
      </div>
      {isFormatted ? (
        <Markdown
          source={text}
          topLevel={2}
          text={marking(text, marks ?? [])}
          isInert={item.source === "assistant-echo"}
        />
      ) : (
        <p class="said as-written" dir="auto">
          <Excerpt text={text} marks={marks ?? []} length={length} />
        </p>
      )}
      {isCut && (
        <button class="link" onClick={() => setLength(length * 8)}>
          Show more of its {counted(text.length, "character")}
        </button>
      )}
      {replacedBy.map((fact) => (
        <p class="since" key={fact.id}>
          Since then: <a href={linkTo(fact)}>{fact.text}</a>
        </p>
      ))}
    </li>
  );
}
