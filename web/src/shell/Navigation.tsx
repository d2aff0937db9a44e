import { LogOut, Menu } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/Dialog";
import { dropDrafts } from "../parts/drafts";
import { go, route, to } from "../route";
import { mind, showsRestricted } from "../server/call";
import { useReply } from "../server/hooks";
import { signOut } from "../server/session";
import { useStatus } from "../server/status";
import { theme } from "./theme";
import { VIEWS, type View } from "./views";

const IN_THE_BAR = 4;

function Links({ views, onFollow }: { views: View[]; onFollow?: () => void }): VNode {
  const current = route.value.path[0];
  return (
    <>
      {views.map(
        ({ name, title, icon: Icon }) =>
          Icon && (
            <a
              key={name}
              href={to([name])}
              aria-current={name === current ? "page" : undefined}
              onClick={onFollow}
            >
              <Icon />
              {title}
            </a>
          ),
      )}
    </>
  );
}

function Preferences({ minds }: { minds: string[] }): VNode {
  const status = useStatus();
  const current = mind.value || (status.reply?.mind ?? "");
  return (
    <div class="preferences">
      {minds.some((name) => name !== current) && current && (
        <label>
          Mind
          <select
            value={current}
            onChange={(event) => go(to([], { mind: event.currentTarget.value }))}
          >
            {[...new Set([...minds, current])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <label>
        Theme
        <select value={theme.value} onChange={(event) => (theme.value = event.currentTarget.value)}>
          <option value="">System</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </label>
      <label>
        Show restricted
        <input
          type="checkbox"
          checked={showsRestricted.value}
          onChange={(event) => (showsRestricted.value = event.currentTarget.checked)}
        />
      </label>
      <button
        class="link"
        onClick={() => {
          dropDrafts();
          void signOut();
        }}
      >
        <LogOut />
        Sign out
      </button>
    </div>
  );
}

/** A column on a wide screen, and a bar with a menu on a phone. */
export function Navigation(): VNode {
  const [isMenuOpen, setMenuOpen] = useState(false);
  const minds = useReply("mind").reply?.minds.map(({ name }) => name) ?? [];
  const closeMenu = (): void => setMenuOpen(false);
  return (
    <>
      <aside class="sidebar">
        <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the content
        </button>
        <a class="brand" href={to([])}>
          <img src="icon.svg" alt="" width={28} height={28} />
          Keepstone
        </a>
        <nav class="menu" aria-label="Views">
          <Links views={VIEWS} />
        </nav>
        <Preferences minds={minds} />
      </aside>
      <nav class="bar" aria-label="Views">
        <Links views={VIEWS.slice(0, IN_THE_BAR)} />
        <button
          aria-current={VIEWS.slice(IN_THE_BAR).some(
            ({ name, icon }) => icon && name === route.value.path[0],
          )}
          onClick={() => setMenuOpen(true)}
        >
          <Menu />
          More
        </button>
      </nav>
      {isMenuOpen && (
        <Dialog title="More" isDrawer onClose={closeMenu}>
          <nav class="menu" aria-label="More views">
            <Links views={VIEWS.slice(IN_THE_BAR)} onFollow={closeMenu} />
          </nav>
          <Preferences minds={minds} />
        </Dialog>
      )}
    </>
  );
}
