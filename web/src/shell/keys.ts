import { go, to } from "../route";

function isTyping(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0];
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches("input, textarea, select"))
  );
}

export function focusSearchBox(): boolean {
  const box = document.querySelector<HTMLInputElement>("main input[type=search]");
  box?.focus({ preventScroll: true });
  return box !== null;
}

/** Arrows move between the rows of a view, and from the first up to its search box. */
function moveBetweenRows(event: KeyboardEvent, step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("main a.row")];
  const at = rows.findIndex((row) => row === event.target);
  if (at < 0) return;
  event.preventDefault();
  if (at + step < 0) focusSearchBox();
  rows[at + step]?.focus();
}

export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.altKey || document.querySelector("dialog[open]")) return;
    const hasModifier = event.ctrlKey || event.metaKey;
    if (hasModifier ? event.key === "k" : event.key === "/" && !isTyping(event)) {
      event.preventDefault();
      if (hasModifier || !focusSearchBox()) go(to(["search"]));
      if (hasModifier) focusSearchBox();
    }
    if (event.key === "ArrowDown") moveBetweenRows(event, 1);
    if (event.key === "ArrowUp") moveBetweenRows(event, -1);
  });
}
