// How an item looks wherever it is listed.

import type { ComponentChildren, VNode } from "preact";
import { to } from "../route";
import type { Brief, Hit, Item } from "../server/replies";
import { capitalised, date, sourceName } from "../text/format";
import { formatRanges, inUnits, piecesOf, windowAround, type Range } from "../text/ranges";

const MOST_MARKS_IN_A_LINK = 20;
const EXCERPT_LENGTH = 280;

/** `marks` are in bytes. */
export function linkTo({ id, kind }: Brief, marks: Range[] = []): string {
  if (kind === "fact") return to(["facts", id]);
  if (kind === "procedure") return to(["procedures", id]);
  return to(["item", id], { mark: formatRanges(marks.slice(0, MOST_MARKS_IN_A_LINK)) });
}

export function whoSaid(item: Item): string {
  if (item.speaker) return item.speaker;
  if (item.kind !== "message") return item.kind === "tool" ? "Tool run" : capitalised(item.kind);
  return item.role === "user" ? "You" : capitalised(item.role ?? "Message");
}

export function isMarkdown(item: Item): boolean {
  return item.role === "assistant" || item.source === "markdown" || item.kind === "page";
}

export function originOf(fact: Item): string {
  if (fact.confirmed) return "Confirmed by you";
  if (fact.agent) return `Stored by ${fact.agent}`;
  return fact.run ? "Distilled from your history" : "Added by you";
}

export function Badges({ item }: { item: Item }): VNode {
  const isRepeat = (item.restates?.length ?? 0) > 0;
  return (
    <>
      {item.status === "contested" && <span class="badge warn">Contested</span>}
      {item.status === "superseded" && (
        <span class="badge">{isRepeat ? "Repeat" : "Replaced"}</span>
      )}
      {item.importance && !["normal", "important"].includes(item.importance) && (
        <span class="badge">{capitalised(item.importance)}</span>
      )}
      {item.flagged && <span class="badge bad">Flagged</span>}
      {item.privacy !== "private" && <span class="badge">{capitalised(item.privacy)}</span>}
    </>
  );
}

/** A line of small details, with dots between. Those that are missing are left out. */
export function Details({
  parts,
  children,
}: {
  parts: unknown[];
  children?: ComponentChildren;
}): VNode {
  return (
    <span class="details">
      {parts.map((part, n) =>
        typeof part === "string" && part ? <bdi key={n}>{part}</bdi> : null,
      )}
      {children}
    </span>
  );
}

export function ItemDetails({ item, withKind }: { item: Item; withKind?: boolean }): VNode {
  const when = item.occurred_at && date(item.occurred_at);
  const parts =
    item.kind === "fact" || item.kind === "procedure"
      ? [withKind && capitalised(item.kind), item.speaker, originOf(item), when, item.project]
      : [whoSaid(item), item.source && sourceName(item.source), when, item.project];
  return (
    <Details parts={parts}>
      <Badges item={item} />
    </Details>
  );
}

interface ExcerptProps {
  text: string;
  /** In bytes. The excerpt is around the first, or else at `from`. */
  marks?: Range[];
  from?: number;
  length?: number;
  /** Leaves out the commonest marks of Markdown, which are noise on one line. */
  isTidied?: boolean;
}

export function Excerpt({
  text,
  marks = [],
  from = 0,
  length = EXCERPT_LENGTH,
  isTidied,
}: ExcerptProps): VNode {
  const [start, ...marked] = inUnits(text, [[from, from], ...marks]);
  const shown = windowAround(text, (marked[0] ?? start)?.[0] ?? 0, length);
  return (
    <>
      {shown[0] > 0 && "… "}
      {piecesOf(text, marked, shown).map((piece, n) =>
        piece.isMarked ? (
          <mark key={n}>{piece.text}</mark>
        ) : isTidied ? (
          piece.text.replace(/\*\*|^#+ |^```.*/gm, "")
        ) : (
          piece.text
        ),
      )}
      {shown[1] < text.length && " …"}
    </>
  );
}

/** Without a link, for an item that is about to be erased. */
export function ItemSummary({ item, withKind }: { item: Item | Hit; withKind?: boolean }): VNode {
  const hit = "matches" in item ? item : null;
  const title = item.title ?? item.trigger;
  return (
    <>
      {title && (
        <strong class="row-title" dir="auto">
          {title}
        </strong>
      )}
      <span class="said" dir="auto">
        <Excerpt
          text={item.text}
          marks={hit?.matches}
          from={hit?.passage[0]}
          isTidied={isMarkdown(item)}
        />
      </span>
      {hit?.replaced_by[0] && (
        <span class="since">
          Since then: <bdi>{hit.replaced_by[0].text}</bdi>
        </span>
      )}
      <ItemDetails item={item} withKind={withKind} />
    </>
  );
}

export function ItemList({ items, label }: { items: (Item | Hit)[]; label: string }): VNode {
  const isMixed = items.some(({ kind }) => kind !== items[0]?.kind);
  return (
    <ul class="rows" aria-label={label}>
      {items.map((item) => (
        <li key={item.id}>
          <a class="row" href={linkTo(item, "matches" in item ? item.matches : [])}>
            <ItemSummary item={item} withKind={isMixed} />
          </a>
        </li>
      ))}
    </ul>
  );
}
