import type { VNode } from "preact";
import { Heading } from "../../parts/Frame";
import { Details } from "../../parts/Items";
import { Loaded } from "../../parts/States";
import { here, numberOption, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { PageVersion } from "../../server/replies";
import { abridged, compareLines, readable, type Line } from "../../text/changes";
import { dateAndTime, number } from "../../text/format";

function linesOf(markdown: string): string[] {
  return markdown
    .split("\n")
    .filter((line) => line.trim())
    .map(readable);
}

function ChangedLine({ line: { change, stretches } }: { line: Line }): VNode {
  const Tag = change === "added" ? "ins" : change === "removed" ? "del" : "span";
  return (
    <li class={change} dir="auto">
      {Tag !== "span" && <span class="unseen">{change}: </span>}
      <Tag>
        {stretches.map(({ text, isChanged }, n) => (isChanged ? <b key={n}>{text}</b> : text))}
      </Tag>
    </li>
  );
}

function Changes({ before, after }: { before: string; after: string }): VNode {
  const lines = compareLines(linesOf(before), linesOf(after));
  if (lines.every(({ change }) => change === "same"))
    return (
      <p class="muted">
        It reads the same as the version before. What is forgotten leaves every version.
      </p>
    );
  return (
    <ul class="changes" aria-label="Changes">
      {abridged(lines).map((line, n) => (
        <ChangedLine key={n} line={line} />
      ))}
    </ul>
  );
}

function Difference({ name, version }: { name: string; version: number }): VNode {
  const after = useReply("wiki show", { name, version });
  const before = useReply("wiki show", version > 1 ? { name, version: version - 1 } : null);
  return (
    <section class="stack tight">
      <div class="actions spread">
        <h2 class="label">
          {version > 1 ? `What version ${String(version)} changed` : "The first version"}
        </h2>
        <a class="small" href={to(["wiki", name], { version })}>
          Read this version
        </a>
      </div>
      <Loaded query={after}>
        {({ markdown }) =>
          version === 1 ? (
            <Changes before="" after={markdown} />
          ) : (
            <Loaded query={before}>
              {(old) => <Changes before={old.markdown} after={markdown} />}
            </Loaded>
          )
        }
      </Loaded>
    </section>
  );
}

function Versions({ versions, chosen }: { versions: PageVersion[]; chosen: number }): VNode {
  return (
    <ol class="rows versions" aria-label="Versions">
      {versions.toReversed().map(({ version, at, by, added, removed, notes_changed }) => (
        <li key={version}>
          <a
            class="row"
            href={here({ version })}
            aria-current={version === chosen ? "true" : undefined}
          >
            <strong class="row-title">
              Version {version}
              {by === "owner" && ", by you"}
            </strong>
            <Details
              parts={[
                dateAndTime(at),
                added > 0 && `+${number(added)}`,
                removed > 0 && `−${number(removed)}`,
                notes_changed && "notes",
              ]}
            />
          </a>
        </li>
      ))}
    </ol>
  );
}

export function PageHistory({ name }: { name: string }): VNode {
  const history = useReply("wiki history", { name });
  return (
    <>
      <Heading title={`History of ${name}`} up={["The page", to(["wiki", name])]} />
      <Loaded query={history}>
        {({ versions }) => {
          const chosen = numberOption("version") || versions.length;
          return (
            <div class="history-columns">
              <Versions versions={versions} chosen={chosen} />
              <Difference key={chosen} name={name} version={chosen} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
