// Where the page is scrolled, and what has the focus, after a change of view.

import { useLayoutEffect } from "preact/hooks";
import { focusSearchBox } from "./keys";

const PATIENCE_MS = 1500;

/** By step of the browser's history. */
const scrolledTo = new Map<number, number>();

function step(): number {
  if (typeof history.state !== "number") history.replaceState(Math.random(), "");
  return history.state as number;
}

history.scrollRestoration = "manual";
// A scroll can be reported after the address has changed, and is then still the old view's.
let shownStep = step();
addEventListener("hashchange", () => (shownStep = step()));
addEventListener("scroll", () => scrolledTo.set(shownStep, scrollY), { passive: true });

/** The content arrives later, so it scrolls again as the page grows. Returns how to give up. */
function scrollBack(top: number): () => void {
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top) growth.disconnect();
  });
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), PATIENCE_MS);
  return () => growth.disconnect();
}

export function useArrival(view: string, wantsTyping: boolean): void {
  useLayoutEffect(() => {
    const top = scrolledTo.get(step()) ?? 0;
    scrollTo(0, 0);
    // On a phone, the keyboard would cover the view.
    if (!wantsTyping || !matchMedia("(pointer: fine)").matches || !focusSearchBox())
      document.querySelector("main")?.focus({ preventScroll: true });
    return top > 0 ? scrollBack(top) : undefined;
  }, [view]);
}
