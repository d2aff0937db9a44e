import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { here, replace, route } from "../route";

/** Browsers refuse a page that rewrites its URL at every key. */
const PAUSE_MS = 90;

interface SearchBoxProps {
  label: string;
  isLarge?: boolean;
}

/** Keeps what is typed in the URL's option `q`. Enter adds `whole`: the last word is finished. */
export function SearchBox({ label, isLarge }: SearchBoxProps): VNode {
  const wanted = route.value.options.q ?? "";
  const [typed, setTyped] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const commit = (q: string, whole?: number): void => {
    replace(here({ q, whole, offset: null, results: null, loose: null }));
    setTyped(null);
  };
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => commit(input.current?.value ?? typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <form
      role="search"
      class={isLarge ? "search-box large" : "search-box"}
      onSubmit={(event) => {
        event.preventDefault();
        commit(typed ?? wanted, 1);
      }}
    >
      <Search />
      <input
        ref={input}
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        spellcheck={false}
        maxLength={2000}
        value={typed ?? wanted}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown") return;
          event.preventDefault();
          document.querySelector<HTMLElement>("main a.row")?.focus();
        }}
      />
    </form>
  );
}

/** What `recall` is given for the text in the box. */
export function typedQuery(): { query: string; partial: boolean } | null {
  const { q = "", whole } = route.value.options;
  return q.trim() ? { query: q, partial: !whole } : null;
}
