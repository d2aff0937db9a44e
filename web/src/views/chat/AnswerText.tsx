import type { ComponentChildren, VNode } from "preact";
import { Markdown } from "../../parts/Markdown";
import { here } from "../../route";
import { citedIn, splitAtMarks, UNVERIFIED, withoutBegunMark } from "../../text/answers";
import { withoutTerminalHint } from "../../text/wording";

interface AnswerTextProps {
  text: string;
  /** Null while the text is still arriving, and they are not known. */
  sources: string[] | null;
}

/** Only an id among the sources becomes a link, so a model can make nothing else live. */
export function AnswerText({ text, sources }: AnswerTextProps): VNode {
  const sourceOf = (mark: string): string | undefined => sources?.find((id) => id.endsWith(mark));
  const cited = citedIn(text).filter((mark) => !sources || sourceOf(mark));
  const marked = (words: string, isCode?: boolean): ComponentChildren =>
    isCode
      ? words
      : splitAtMarks(words).map(({ text: written, mark = "" }) => {
          if (mark === UNVERIFIED) return [" ", <span class="badge warn">Unverified</span>];
          const number = cited.indexOf(mark) + 1;
          if (number === 0) return written;
          if (!sources) return <span class="cite">{number}</span>;
          return (
            <a
              class="cite"
              href={here({ source: sourceOf(mark) })}
              aria-label={`Source ${String(number)}`}
            >
              {number}
            </a>
          );
        });
  return (
    <>
      <Markdown
        source={withoutTerminalHint(sources ? text : withoutBegunMark(text))}
        topLevel={2}
        text={marked}
        isInert
      />
      {text.includes(`[${UNVERIFIED}]`) && (
        <p class="muted small">
          Unverified: your memory does not support the sentence before the mark. It may be made up,
          or out of date.
        </p>
      )}
    </>
  );
}
