import { defaultKeymap } from "@codemirror/commands";
import {
  defineLanguageFacet,
  HighlightStyle,
  Language,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { parser } from "@lezer/markdown";
import type { ReadonlySignal } from "@preact/signals";
import { yCollab, yUndoManagerKeymap } from "y-codemirror.next";
import type { Shared } from "../server/livePage";
import { carets } from "./carets";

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

/** Where a place in `before` is in `after`, judged by the text that the two end with. */
function carried(place: number, before: string, after: string): number {
  const rest = before.slice(place);
  const isAfterTheChange = !after.startsWith(before.slice(0, place)) && after.endsWith(rest);
  return isAfterTheChange ? after.length - rest.length : Math.min(place, after.length);
}

function stateFor({ text, awareness }: Shared, label: string, old: EditorState): EditorState {
  const doc = text.toJSON();
  return EditorState.create({
    doc,
    selection: { anchor: old.doc.length && carried(old.selection.main.head, old.sliceDoc(), doc) },
    extensions: [
      yCollab(text, null),
      awareness ? carets(text, awareness) : [],
      keymap.of([...yUndoManagerKeymap, ...defaultKeymap]),
      new Language(defineLanguageFacet(), parser, [], "markdown"),
      syntaxHighlighting(colours),
      quietIds,
      look,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
    ],
  });
}

/** It follows `shared` from one document to the next. Returns what removes it. */
export function mountEditor(
  host: HTMLElement,
  label: string,
  shared: ReadonlySignal<Shared | null>,
): () => void {
  // In a shadow root it styles itself without a <style> element, which the policy forbids.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({ root, parent: root });
  const stop = shared.subscribe((now) =>
    view.setState(now ? stateFor(now, label, view.state) : EditorState.create()),
  );
  return () => {
    stop();
    view.destroy();
  };
}
