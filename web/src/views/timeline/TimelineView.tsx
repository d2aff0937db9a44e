import { CalendarDays, ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { ConversationList } from "../../parts/Conversations";
import { Heading, Pager } from "../../parts/Frame";
import { Empty, Loaded, Notices } from "../../parts/States";
import { go, here, numberOption, route, to } from "../../route";
import { useReply } from "../../server/hooks";
import type { Day, Reply, Tally } from "../../server/replies";
import { calendar, counted, number, sourceName } from "../../text/format";
import { byMonth } from "../../text/months";
import { Calendar, colourOf, MonthBars } from "./Charts";

const PER_PAGE = 20;

function Legend({ sources }: { sources: Tally[] }): VNode {
  const names = sources.map(({ name }) => name);
  const chosen = route.value.options.from;
  return (
    <div class="chips" role="group" aria-label="Sources">
      {sources.map(({ name, items }) => (
        <button
          key={name}
          aria-pressed={name === chosen}
          disabled={!name}
          onClick={() =>
            go(here({ from: name === chosen ? null : name, month: null, day: null, offset: null }))
          }
        >
          <i class={`dot ${colourOf(name, names)}`} />
          <bdi>{sourceName(name)}</bdi>
          <span class="muted">{number(items)}</span>
        </button>
      ))}
    </div>
  );
}

function During({ period }: { period: string }): VNode {
  const found = useReply("timeline conversations", {
    since: period,
    until: period,
    source: route.value.options.from,
    offset: numberOption("offset"),
    limit: PER_PAGE,
  });
  return (
    <Loaded query={found}>
      {({ conversations, total }) => (
        <>
          {total === 0 ? (
            <p class="muted">Nothing from this time.</p>
          ) : (
            <ConversationList conversations={conversations} />
          )}
          <Pager total={total} size={PER_PAGE} />
        </>
      )}
    </Loaded>
  );
}

function onlyFrom(source: string | undefined, days: Day[]): Day[] {
  if (!source) return days;
  return days
    .filter(({ sources }) => Object.hasOwn(sources, source))
    .map(({ day, sources }) => {
      const items = sources[source] ?? 0;
      return { day, items, sources: { [source]: items } };
    });
}

function Activity({ timeline }: { timeline: Reply<"timeline"> }): VNode {
  const { options } = route.value;
  const days = onlyFrom(options.from, timeline.days);
  const months = byMonth(days);
  const active = months.filter(({ items }) => items > 0).map(({ day }) => day);
  const month = months.find(({ day }) => day === options.month)?.day ?? active.at(-1);
  const day = days.find((each) => each.day === options.day)?.day;
  const sources = timeline.sources.map(({ name }) => name);
  if (!month) {
    return (
      <>
        <Legend sources={timeline.sources} />
        <p class="muted">None of this has a date, so it can only be found by searching.</p>
      </>
    );
  }
  const turn = (label: string, target: string | undefined, icon: VNode): VNode => (
    <button
      class="icon"
      aria-label={label}
      disabled={!target}
      onClick={() => go(here({ month: target, day: null, offset: null }))}
    >
      {icon}
    </button>
  );
  const monthName = calendar(month, { month: "long", year: "numeric" });
  return (
    <>
      <section class="card stack tight" aria-label="Activity by month">
        <Legend sources={timeline.sources} />
        <MonthBars periods={months} sources={sources} month={month} />
      </section>
      <div class="timeline-columns">
        <section class="card stack tight">
          <div class="actions spread">
            {turn(
              "Earlier month",
              active.findLast((each) => each < month),
              <ChevronLeft />,
            )}
            <h2>{monthName}</h2>
            {turn(
              "Later month",
              active.find((each) => each > month),
              <ChevronRight />,
            )}
          </div>
          <Calendar periods={days} sources={sources} month={month} chosen={day} />
        </section>
        <section class="stack tight">
          <h2 class="label">
            {day ? calendar(day, { dateStyle: "full" }) : `All of ${monthName}`}
          </h2>
          <During period={day ?? month} />
        </section>
      </div>
      {timeline.undated > 0 && (
        <p class="muted small">Not shown: {counted(timeline.undated, "item")} with no date.</p>
      )}
    </>
  );
}

export function TimelineView(): VNode {
  const timeline = useReply("timeline");
  return (
    <>
      <Heading title="Timeline" about="What was said and written, by day and by source." />
      <Loaded query={timeline}>
        {(reply) =>
          reply.total === 0 ? (
            <Empty icon={CalendarDays} title="Nothing on the timeline yet">
              <p>Each chat and note that you import takes its place here.</p>
              <a class="button primary" href={to(["import"])}>
                Import
              </a>
            </Empty>
          ) : (
            <>
              <Activity timeline={reply} />
              <Notices notices={reply.notices} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
