import type { TargetedKeyboardEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { here } from "../../route";
import type { Day } from "../../server/replies";
import { calendar, counted } from "../../text/format";
import { daysIn } from "../../text/months";

const COLOURS = 6;

/** The class that colours a source. The smallest ones share the last colour. */
export function colourOf(source: string, sources: string[]): string {
  return `series-${String(Math.min(sources.indexOf(source), COLOURS - 1))}`;
}

function Stack({ period, sources }: { period: Day; sources: string[] }): VNode {
  return (
    <>
      {sources
        .filter((source) => Object.hasOwn(period.sources, source))
        .map((source) => (
          <i
            key={source}
            class={colourOf(source, sources)}
            style={{ flexGrow: period.sources[source] }}
          />
        ))}
    </>
  );
}

/** A chart is one stop for Tab, and the arrows move within it. */
function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const links = [...event.currentTarget.querySelectorAll("a")];
  links[links.findIndex((link) => link === event.target) + step]?.focus();
}

/** By the square root, so that one huge import does not flatten the rest. */
function share(items: number, periods: Day[]): string {
  return `${String(100 * Math.sqrt(items / Math.max(...periods.map((period) => period.items))))}%`;
}

interface ChartProps {
  periods: Day[];
  sources: string[];
  month: string;
}

export function MonthBars({ periods, sources, month }: ChartProps): VNode {
  const chart = useRef<HTMLElement>(null);
  const tabStop = periods.some(({ day }) => day === month) ? month : periods.at(-1)?.day;
  useLayoutEffect(() => {
    const bar = chart.current?.querySelector<HTMLElement>("[aria-current]");
    bar?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [month, periods.length]);
  return (
    <nav class="month-bars" aria-label="Months" ref={chart} onKeyDown={moveFocus}>
      {periods.map((period, n) => {
        const name = calendar(period.day, { month: "long", year: "numeric" });
        const label = `${name}: ${counted(period.items, "item")}`;
        const startsAYear = period.day.slice(0, 4) !== periods[n - 1]?.day.slice(0, 4);
        return (
          <a
            key={period.day}
            href={here({ month: period.day, day: null, offset: null })}
            title={label}
            aria-current={period.day === month ? "date" : undefined}
            tabIndex={period.day === tabStop ? 0 : -1}
          >
            <span class="column">
              {period.items > 0 && (
                <span class="stacked" style={{ height: share(period.items, periods) }}>
                  <Stack period={period} sources={sources} />
                </span>
              )}
            </span>
            <span class="unseen">{label}</span>
            <span aria-hidden>
              {calendar(period.day, { month: periods.length > 18 ? "narrow" : "short" })}
            </span>
            <span class="year" aria-hidden>
              {startsAYear ? period.day.slice(0, 4) : "\u00A0"}
            </span>
          </a>
        );
      })}
    </nav>
  );
}

/** Weeks start on Monday, as they do everywhere in Keepstone. */
export function Calendar({
  periods,
  sources,
  month,
  chosen,
}: ChartProps & { chosen?: string }): VNode {
  const active = periods.filter(({ day }) => day.startsWith(month));
  const tabStop = (active.find(({ day }) => day === chosen) ?? active[0])?.day;
  const firstColumn = new Date(month).getUTCDay() || 7;
  const aWeek = daysIn("2024-01").slice(0, 7);
  return (
    <nav class="calendar" aria-label="Days" onKeyDown={moveFocus}>
      {aWeek.map((day) => (
        <span key={day} class="weekday">
          {calendar(day, { weekday: "short" })}
        </span>
      ))}
      {daysIn(month).map((day, n) => {
        const period = active.find((each) => each.day === day);
        const style = n === 0 ? { gridColumnStart: firstColumn } : {};
        if (!period) {
          return (
            <span key={day} class="day" style={style}>
              {n + 1}
            </span>
          );
        }
        const label = `${calendar(day, { dateStyle: "long" })}: ${counted(period.items, "item")}`;
        return (
          <a
            key={day}
            class="day"
            style={style}
            href={here({ month, day: day === chosen ? null : day, offset: null })}
            aria-label={label}
            title={label}
            aria-current={day === chosen ? "date" : undefined}
            tabIndex={day === tabStop ? 0 : -1}
          >
            {n + 1}
            <span class="column">
              <span class="stacked" style={{ height: share(period.items, active) }}>
                <Stack period={period} sources={sources} />
              </span>
            </span>
          </a>
        );
      })}
    </nav>
  );
}
