import { BookOpen, Plus, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Field, FormDialog } from "../../parts/Dialog";
import { Heading } from "../../parts/Frame";
import { SearchBox } from "../../parts/SearchBox";
import { Empty, Loaded } from "../../parts/States";
import { go, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { ListedPage } from "../../server/replies";
import { number } from "../../text/format";
import { DistilButton } from "../import/Distil";

const SHOWN_AT_FIRST = 24;

const ABOUT = new Map([
  ["Profile", "Your people, habits, goals and tastes."],
  ["What changed", "Each value, with those before it."],
  ["What is contested", "Facts that cannot all be true."],
  ["Common ground", "What several people bring up."],
  ["What goes together", "Subjects that keep meeting."],
]);

const GROUPS = [
  { title: "People, places and things", sort: "entity" },
  { title: "Topics", sort: "concept" },
  { title: "Your own pages", sort: "own" },
  { title: "Months", sort: "month", isDated: true },
  { title: "Weeks", sort: "week", isDated: true },
  { title: "Days", sort: "day", isDated: true },
  { title: "Everything else", sort: "overflow" },
];

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** The latest of the calendar; of the rest the largest, by the alphabet. */
function chief(pages: ListedPage[], count: number, isDated?: boolean): ListedPage[] {
  if (isDated) return pages.toReversed().slice(0, count);
  return pages
    .toSorted((a, b) => b.size - a.size)
    .slice(0, count)
    .sort((a, b) => a.title.localeCompare(b.title));
}

function Group({
  title,
  pages,
  isDated,
}: {
  title: string;
  pages: ListedPage[];
  isDated?: boolean;
}): VNode | null {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  if (pages.length === 0) return null;
  return (
    <section class="stack tight">
      <h2 class="label">{title}</h2>
      <ul class="page-links">
        {chief(pages, shown, isDated).map((page) => (
          <li key={page.name}>
            <a href={to(["wiki", page.name])} dir="auto">
              {page.title}
            </a>
          </li>
        ))}
      </ul>
      {pages.length > shown && (
        <button class="link" onClick={() => setShown(shown * 5)}>
          Show more of all {number(pages.length)}
        </button>
      )}
    </section>
  );
}

function Pages({ all }: { all: ListedPage[] }): VNode {
  const wanted = folded(route.value.options.q ?? "").trim();
  const pages = wanted
    ? all.filter((page) => folded(`${page.title} ${page.name}`).includes(wanted))
    : all;
  const overviews = pages.filter(({ sort }) => sort === "profile" || sort === "synthesis");
  if (pages.length === 0) return <Empty icon={SearchX} title="No page has that name" />;
  return (
    <>
      {overviews.length > 0 && (
        <ul class="tiles">
          {overviews.map(({ name, title }) => (
            <li key={name}>
              <a
                class={name === "What is contested" ? "card warn" : "card"}
                href={to(["wiki", name])}
              >
                <strong dir="auto">{title}</strong>
                <span class="muted small">{ABOUT.get(name)}</span>
              </a>
            </li>
          ))}
        </ul>
      )}
      {GROUPS.map(({ title, sort, isDated }) => {
        const group = pages.filter((page) => page.sort === sort);
        return <Group key={sort} title={title} pages={group} isDated={isDated} />;
      })}
    </>
  );
}

export function WikiIndex(): VNode {
  const listed = useReply("wiki list");
  const [isNaming, setNaming] = useState(false);
  const hasPages = (listed.reply?.pages.length ?? 0) > 0;
  return (
    <>
      <Heading title="Wiki" about="Every sentence opens the words it rests on.">
        {hasPages && <DistilButton label="Bring up to date" />}
        <button onClick={() => setNaming(true)}>
          <Plus />
          New page
        </button>
      </Heading>
      {hasPages && <SearchBox label="Find a page" />}
      <Loaded query={listed}>
        {({ pages }) =>
          hasPages ? (
            <Pages all={pages} />
          ) : (
            <Empty icon={BookOpen} title="No pages yet">
              <p>
                Pages are written from the facts in your history. The first time, a 330 MB model is
                downloaded to check them.
              </p>
              <DistilButton isPrimary />
            </Empty>
          )
        }
      </Loaded>
      {isNaming && (
        <FormDialog
          title="New page"
          submit="Start writing"
          onSubmit={(field) => go(to(["wiki", field("name"), "edit"]))}
          onClose={() => setNaming(false)}
        >
          <Field label="Its name">
            <input type="text" name="name" required pattern=".*\S.*" maxLength={120} dir="auto" />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
