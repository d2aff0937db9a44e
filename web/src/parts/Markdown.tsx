// Markdown becomes elements, never HTML. Tags are shown as typed, and pictures are not loaded.

import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, type ComponentChildren, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { to } from "../route";

interface WikiLink {
  type: "wikilink";
  raw: string;
  page: string;
  label: string;
}

interface Citation {
  type: "citation";
  raw: string;
  id: string;
}

export interface Rendering {
  /** The level that `#` has. */
  topLevel: number;
  text?: (text: string) => ComponentChildren;
  /** With this, `[[links]]` and `[IDS]` are read as on a wiki page. */
  citation?: (id: string) => ComponentChildren;
  listItem?: (content: ComponentChildren, source: string) => VNode | null;
}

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

function outsideLink(href: string, content: ComponentChildren): ComponentChildren {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return content;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  );
}

function table(token: Tokens.Table, how: Rendering): VNode {
  const row = (cells: Tokens.TableCell[], tag: string): VNode => (
    <tr>{cells.map((cell) => createElement(tag, null, all(cell.tokens, how)))}</tr>
  );
  return (
    <table tabIndex={0}>
      <thead>{row(token.header, "th")}</thead>
      <tbody>{token.rows.map((cells) => row(cells, "td"))}</tbody>
    </table>
  );
}

function one(token: MarkedToken | WikiLink | Citation, how: Rendering): ComponentChildren {
  const text = (words: string): ComponentChildren => how.text?.(words) ?? words;
  switch (token.type) {
    case "heading": {
      const level = Math.min(6, token.depth + how.topLevel - 1);
      return createElement(
        `h${String(Math.max(2, level))}`,
        { dir: "auto" },
        all(token.tokens, how),
      );
    }
    case "paragraph":
      return <p dir="auto">{all(token.tokens, how)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, all(token.tokens, how));
    case "list":
      if (!token.ordered) return <ul>{all(token.items, how)}</ul>;
      return <ol start={Number(token.start)}>{all(token.items, how)}</ol>;
    case "list_item": {
      const content = all(token.tokens, how);
      return how.listItem?.(content, token.text) ?? <li dir="auto">{content}</li>;
    }
    case "code":
      return <pre>{text(token.text)}</pre>;
    case "codespan":
      return <code>{text(token.text)}</code>;
    case "table":
      return table(token, how);
    case "link":
      return /^(https?|mailto):/i.test(token.href)
        ? outsideLink(token.href, all(token.tokens, how))
        : text(token.raw);
    case "image":
      return outsideLink(token.href, `[Picture: ${token.text}]`);
    case "wikilink":
      return token.page ? <a href={to(["wiki", token.page])}>{token.label}</a> : token.label;
    case "citation":
      return how.citation?.(token.id) ?? token.raw;
    case "br":
    case "hr":
      return createElement(token.type, null);
    case "space":
      return null;
    case "text":
      return token.tokens ? all(token.tokens, how) : text(token.raw);
    case "escape":
      return token.text;
    case "html":
    case "def":
      return <span class="as-written">{text(token.raw)}</span>;
    default:
      return text(token.raw);
  }
}

function all(tokens: Token[], how: Rendering): ComponentChildren[] {
  return tokens.map((token) => one(token as MarkedToken, how));
}

/** The parser takes quadratic time on a paragraph full of marks, and recurses into quotes and lists. */
function isTame(source: string): boolean {
  const isShallow = (line: string): boolean => !/^(?:\s*(?:>|[*+-] |\d+[.)] )){20}/.test(line);
  const hasFewMarks = (block: string): boolean => block.split(/[*_[`<~]/).length < 2000;
  return source.split("\n").every(isShallow) && source.split(/\n\s*\n|\n- /).every(hasFewMarks);
}

export function Markdown({ source, ...how }: Rendering & { source: string }): VNode {
  const reader = how.citation ? wikiReader : plainReader;
  const tokens = useMemo(() => (isTame(source) ? reader.lexer(source) : null), [source, reader]);
  return (
    <div class="prose">
      {tokens ? all(tokens, how) : <p class="as-written">{how.text?.(source) ?? source}</p>}
    </div>
  );
}
