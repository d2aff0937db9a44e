// Where the other editors are. The library's own carets have inline styles, which the policy forbids.

import type { Extension, Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet } from "@codemirror/view";
import { WidgetType } from "@codemirror/view";
import * as Y from "yjs";
import { nameIn, type Awareness } from "../server/livePage";

class Caret extends WidgetType {
  readonly name: string;

  constructor(name: string) {
    super();
    this.name = name;
  }

  override eq(other: Caret): boolean {
    return other.name === this.name;
  }

  toDOM(): HTMLElement {
    const caret = document.createElement("span");
    caret.className = "cm-other";
    caret.ariaHidden = "true";
    caret.dataset.name = this.name;
    return caret;
  }
}

const selected = Decoration.mark({ class: "cm-other-selection" });

const look = EditorView.theme({
  ".cm-other": { position: "relative", borderLeft: "2px solid var(--accent)", margin: "0 -1px" },
  ".cm-other::after": {
    content: "attr(data-name)",
    position: "absolute",
    bottom: "100%",
    left: "-2px",
    padding: "0 0.3em",
    borderRadius: "3px 3px 3px 0",
    background: "var(--accent)",
    color: "var(--on-accent)",
    font: "550 0.625rem/1.4 var(--sans)",
    whiteSpace: "nowrap",
    pointerEvents: "none",
  },
  ".cm-other-selection": { background: "var(--accent-soft)" },
});

/** The field `cursor` has the shape that y-codemirror.next gives it. */
export function carets(text: Y.Text, awareness: Awareness): Extension {
  const place = (relative: unknown): number | undefined => {
    if (!relative) return undefined;
    const position = Y.createRelativePositionFromJSON(relative);
    const found = Y.createAbsolutePositionFromRelativePosition(position, awareness.doc);
    return found?.type === text ? found.index : undefined;
  };
  const draw = (): DecorationSet => {
    const marks: Range<Decoration>[] = [];
    for (const [client, state] of awareness.getStates()) {
      const cursor = state.cursor as { anchor?: unknown; head?: unknown } | null | undefined;
      const [name, anchor, head] = [nameIn(state), place(cursor?.anchor), place(cursor?.head)];
      if (client === awareness.clientID || !name || anchor === undefined || head === undefined)
        continue;
      marks.push(Decoration.widget({ widget: new Caret(name), side: 1 }).range(head));
      if (anchor !== head)
        marks.push(selected.range(Math.min(anchor, head), Math.max(anchor, head)));
    }
    return Decoration.set(marks, true);
  };
  const drawing = ViewPlugin.define(
    (view) => {
      const redraw = (_: unknown, origin: unknown): void => {
        if (origin !== "local") view.dispatch();
      };
      awareness.on("change", redraw);
      return {
        marks: draw(),
        update(): void {
          this.marks = draw();
        },
        destroy: () => awareness.off("change", redraw),
      };
    },
    { decorations: (plugin) => plugin.marks },
  );
  const telling = EditorView.updateListener.of(({ selectionSet, focusChanged, state, view }) => {
    if (!view.hasFocus || !(selectionSet || focusChanged)) return;
    const { anchor, head } = state.selection.main;
    awareness.setLocalStateField("cursor", {
      anchor: Y.createRelativePositionFromTypeIndex(text, anchor),
      head: Y.createRelativePositionFromTypeIndex(text, head),
    });
  });
  return [look, drawing, telling];
}
