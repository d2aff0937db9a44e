import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_THE_END_PX = 48;

/** Keeps the page at its end as it grows, unless the reader has scrolled up. Returns how to resume. */
export function useFollowing(): () => void {
  const state = useRef({ isFollowing: true, top: 0 }).current;
  const page = document.documentElement;
  const noteScroll = (): void => {
    const isAtTheEnd = page.scrollHeight - innerHeight - scrollY < NEAR_THE_END_PX;
    // By the time our own scroll is reported, the page may have grown again.
    state.isFollowing = isAtTheEnd || (state.isFollowing && scrollY >= state.top);
    state.top = scrollY;
    // Otherwise the browser scrolls when something above shrinks, which looks like the reader.
    page.style.overflowAnchor = state.isFollowing ? "none" : "";
  };
  const toTheEnd = (): void => {
    scrollTo(0, page.scrollHeight);
    noteScroll();
  };
  useLayoutEffect(() => {
    const growth = new ResizeObserver(() => {
      noteScroll();
      if (state.isFollowing) toTheEnd();
    });
    growth.observe(document.body);
    addEventListener("scroll", noteScroll, { passive: true });
    return () => {
      growth.disconnect();
      removeEventListener("scroll", noteScroll);
      page.style.overflowAnchor = "";
    };
  }, []);
  return toTheEnd;
}

/** Call what this returns before turns are added above. The first one then stays where it is. */
export function useKeptPlace(firstId?: string): (first: Element | null | undefined) => void {
  const kept = useRef<{ element: HTMLElement; top: number }>(null);
  useLayoutEffect(() => {
    if (!kept.current?.element.isConnected) return;
    const { element, top } = kept.current;
    kept.current = null;
    scrollBy(0, element.getBoundingClientRect().top - top);
    element.focus({ preventScroll: true });
  }, [firstId]);
  return (element) => {
    if (element instanceof HTMLElement)
      kept.current = { element, top: element.getBoundingClientRect().top };
  };
}
