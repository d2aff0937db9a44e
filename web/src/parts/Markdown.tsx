// Markdown becomes elements, never HTML. Tags are shown as typed, and pictures are not loaded.

import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, type ComponentChildren, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { to } from "../route";
import { readMarkdown, type Citation, type WikiLink } from "../text/markdown";

export interface Rendering {
  /** The level that `#` has. */
  topLevel: number;
  /** Links and pictures stay as they were written, and nothing can be followed. */
  isInert?: boolean;
  text?: (text: string, isCode?: boolean) => ComponentChildren;
  /** With this, `[[links]]` and `[IDS]` are read as on a wiki page. */
  citation?: (id: string) => ComponentChildren;
  listItem?: (content: ComponentChildren, source: string) => VNode | null;
}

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
      return <pre>{how.text?.(token.text, true) ?? token.text}</pre>;
    case "codespan":
      return <code>{text(token.text)}</code>;
    case "table":
      return table(token, how);
    case "link":
      return !how.isInert && /^(https?|mailto):/i.test(token.href)
        ? outsideLink(token.href, all(token.tokens, how))
        : text(token.raw);
    case "image":
      return how.isInert ? text(token.raw) : outsideLink(token.href, `[Picture: ${token.text}]`);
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
      // In a chat, these brackets set off a formula.
      return !how.citation && "[]()".includes(token.text) ? token.raw : token.text;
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

export function Markdown({ source, ...how }: Rendering & { source: string }): VNode {
  const isWiki = how.citation !== undefined;
  const tokens = useMemo(() => readMarkdown(source, isWiki), [source, isWiki]);
  return (
    <div class="prose">
      {tokens ? all(tokens, how) : <p class="as-written">{how.text?.(source) ?? source}</p>}
    </div>
  );
}
