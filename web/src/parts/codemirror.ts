import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  defineLanguageFacet,
  HighlightStyle,
  Language,
  syntaxHighlighting,
} from "@codemirror/language";
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { parser } from "@lezer/markdown";
import type { EditorProps } from "./Editor";

const colours = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "650" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: [tags.link, tags.url], color: "var(--accent)" },
  { tag: [tags.processingInstruction, tags.escape], color: "var(--muted)" },
]);

const ids = new MatchDecorator({
  regexp: /\[[0-9A-Z]{10}\]/g,
  decoration: Decoration.mark({ class: "cm-id" }),
});

const quietIds = ViewPlugin.define(
  (view) => ({
    marks: ids.createDeco(view),
    update(update): void {
      this.marks = ids.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const look = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.65" },
  ".cm-content": { padding: "1rem", minHeight: "14rem", caretColor: "var(--ink) !important" },
  ".cm-id, .cm-id *": { color: "var(--muted)", fontFamily: "var(--mono)", fontSize: "0.75rem" },
});

export function mountEditor(host: HTMLElement, props: EditorProps): EditorView {
  // In a shadow root it styles itself without a <style> element, which the policy forbids.
  const root = host.attachShadow({ mode: "open" });
  return new EditorView({
    root,
    parent: root,
    doc: props.initial,
    extensions: [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      new Language(defineLanguageFacet(), parser, [], "markdown"),
      syntaxHighlighting(colours),
      quietIds,
      look,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": props.label }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) props.onChange(update.state.doc.toString());
      }),
    ],
  });
}
