// What lays out a view: its heading, its tabs and its pages.

import { ArrowLeft, ChevronLeft, ChevronRight } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { here, numberOption } from "../route";
import { number } from "../text/format";

interface HeadingProps {
  title: string;
  about?: ComponentChildren;
  /** With no address, it goes back in the browser, which an installed app has no button for. */
  up?: [label: string, href?: string];
  /** The view's actions. */
  children?: ComponentChildren;
}

export function Heading({ title, about, up, children }: HeadingProps): VNode {
  return (
    <header class="heading">
      {up && !up[1] && history.length > 1 && (
        <button class="link up" onClick={() => history.back()}>
          <ArrowLeft />
          {up[0]}
        </button>
      )}
      {up?.[1] && (
        <a class="up" href={up[1]}>
          <ArrowLeft />
          {up[0]}
        </a>
      )}
      <div class="heading-text">
        <h1 dir="auto">{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.isCurrent ? "page" : undefined}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}

interface PagerProps {
  total: number;
  size: number;
  /** Without these, the place is kept in the URL. */
  offset?: number;
  onTurn?: (offset: number) => void;
}

function turnInAddress(offset: number): void {
  location.hash = here({ offset });
  scrollTo(0, 0);
}

export function Pager(props: PagerProps): VNode | null {
  const { total, size, offset = numberOption("offset"), onTurn = turnInAddress } = props;
  if (total <= size && offset === 0) return null;
  const last = Math.min(offset + size, total);
  return (
    <div class="pager">
      <button
        type="button"
        disabled={offset === 0}
        onClick={() => onTurn(Math.max(0, Math.min(offset, total) - size))}
      >
        <ChevronLeft />
        Previous
      </button>
      <span class="muted">
        {offset < total && `${number(offset + 1)}–${number(last)} of ${number(total)}`}
      </span>
      <button type="button" disabled={last >= total} onClick={() => onTurn(offset + size)}>
        Next
        <ChevronRight />
      </button>
    </div>
  );
}
