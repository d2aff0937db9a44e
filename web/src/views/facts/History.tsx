import type { VNode } from "preact";
import { Badges, Details, Excerpt, linkTo, originOf } from "../../parts/Items";
import type { Item } from "../../server/replies";
import { date } from "../../text/format";

function spanOf(version: Item, versions: Item[]): string {
  const { valid_from: from, valid_to: to, status } = version;
  const start = from ? date(from) : "No date";
  if (status !== "superseded") return from ? `Since ${start}` : start;
  if (version.restates?.length) return `Said again, ${start}`;
  if (
    versions.some((other) => other.supersedes.includes(version.id) && other.text === version.text)
  )
    return `First noted, ${start}`;
  if (!to || !from) return start;
  return to <= from ? "Corrected" : `${start} to ${date(to)}`;
}

/** Every version of a fact or a procedure, the newest first. */
export function History({ versions, current }: { versions: Item[]; current: string }): VNode {
  return (
    <ol class="history" aria-label="History">
      {versions.toReversed().map((version) => (
        <li key={version.id} class={version.status}>
          <span class="when">{spanOf(version, versions)}</span>
          <a
            class="said"
            dir="auto"
            href={linkTo(version)}
            aria-current={version.id === current ? "true" : undefined}
          >
            <Excerpt text={version.text} />
          </a>
          <Details parts={[originOf(version), `Stored ${date(version.recorded_at)}`]}>
            <Badges item={version} />
          </Details>
        </li>
      ))}
    </ol>
  );
}
