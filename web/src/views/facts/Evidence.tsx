import { Scale } from "lucide-preact";
import type { VNode } from "preact";
import { Excerpt, ItemDetails, linkTo } from "../../parts/Items";
import type { Brief, Item, Shown } from "../../server/replies";
import { parseRanges, type Range } from "../../text/ranges";

const QUOTED_LENGTH = 700;

/** The bytes of `source` that the fact, or a version of it, was drawn from. */
function citedIn(source: Item, versions: Item[]): Range[] {
  return parseRanges(versions.find((fact) => fact.cited && fact.sources[0] === source.id)?.cited);
}

export function Evidence({ fact, versions = [] }: { fact: Shown; versions?: Item[] }): VNode {
  const sources = fact.evidence.filter(({ id }) => !fact.supersedes.includes(id));
  if (sources.length === 0) {
    const who = fact.agent ? `${fact.agent} stored this` : "You stated this yourself";
    return <p class="muted">{who}, with no message or note behind it.</p>;
  }
  return (
    <ul class="quotes" aria-label="Sources">
      {sources.map((source) => {
        const marks = citedIn(source, [fact, ...versions]);
        return (
          <li key={source.id}>
            <blockquote class="said as-written" dir="auto">
              <Excerpt text={source.text} marks={marks} length={QUOTED_LENGTH} />
            </blockquote>
            <ItemDetails item={source} />
            <a href={linkTo(source, marks)} dir="auto">
              {source.title ? `Open “${source.title}”` : `Open the ${source.kind}`}
            </a>
          </li>
        );
      })}
    </ul>
  );
}

export function Rivals({ rivals }: { rivals: Brief[] }): VNode | null {
  if (rivals.length === 0) return null;
  return (
    <div class="callout warn">
      <Scale />
      <div>
        <strong>This is contradicted.</strong> Confirm the one that is right.
        {rivals.map((rival) => (
          <p key={rival.id}>
            <a href={linkTo(rival)} dir="auto">
              {rival.text}
            </a>
          </p>
        ))}
      </div>
    </div>
  );
}
