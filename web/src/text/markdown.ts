import { Marked, type Token } from "marked";

export interface WikiLink {
  type: "wikilink";
  raw: string;
  page: string;
  label: string;
}

export interface Citation {
  type: "citation";
  raw: string;
  id: string;
}

const MOST_MARKS = 1000;
const MOST_CELLS = 10_000;
const DEEPEST_INDENT = 120;

const WIKI_MARKS = /^\[\[([^[\]\n]+)\]\]|^\[([0-9A-Z]{10})\](?!\()/;

const plainReader = new Marked({ breaks: true });
const wikiReader = new Marked({
  breaks: true,
  extensions: [
    {
      name: "wiki",
      level: "inline",
      tokenizer(source): WikiLink | Citation | undefined {
        const [raw, link, id] = WIKI_MARKS.exec(source) ?? [];
        if (!raw) return undefined;
        if (id) return { type: "citation", raw, id };
        const [target = "", label = target] = (link ?? "").split(/\\?\|/);
        return { type: "wikilink", raw, page: target.replace(/(\.md)?(#.*)?$/, "").trim(), label };
      },
    },
  ],
});

/** The parser is quadratic in a paragraph's marks, fills out tables, and recurses into lists. */
function isTame(source: string): boolean {
  const isShallow = (line: string): boolean =>
    (/^(?:[\s>]|[*+-]\s|\d+[.)]\s)*/.exec(line.slice(0, 2 * DEEPEST_INDENT))?.[0].length ?? 0) <
    DEEPEST_INDENT;
  let cells = 0;
  for (const block of source.split(/\n[ \t]*\n/)) {
    const lines = block.split("\n");
    const columns = lines.reduce(
      (most, line) =>
        /^[\s>|:-]+$/.test(line) ? Math.max(most, line.split("|").length - 1) : most,
      0,
    );
    cells += columns * lines.length;
    const hasFewMarks = block
      .split("\n- ")
      .every((item) => item.split(/[*_[`<~]/).length < MOST_MARKS);
    if (cells > MOST_CELLS || !hasFewMarks || !lines.every(isShallow)) return false;
  }
  return true;
}

/** Null for text that would hold up the page, which is then shown as it was written. */
export function readMarkdown(source: string, isWiki: boolean): Token[] | null {
  try {
    return isTame(source) ? (isWiki ? wikiReader : plainReader).lexer(source) : null;
  } catch {
    return null;
  }
}
