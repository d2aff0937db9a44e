import type { Day } from "../server/replies";

/** 2026-03, moved by some months. */
export function monthAfter(month: string, steps: number): string {
  const time = new Date(month);
  time.setUTCMonth(time.getUTCMonth() + steps);
  return time.toISOString().slice(0, 7);
}

export function daysIn(month: string): string[] {
  const count = (Date.parse(monthAfter(month, 1)) - Date.parse(month)) / 86_400_000;
  return Array.from({ length: count }, (_, n) => `${month}-${String(n + 1).padStart(2, "0")}`);
}

/** Sums days, oldest first, into months. Quiet months between are kept, unless a year is quiet. */
export function byMonth(days: Day[]): Day[] {
  const months: Day[] = [];
  for (const { day, items, sources } of days) {
    const name = day.slice(0, 7);
    let last = months.at(-1);
    while (last?.day !== name) {
      const next = last && name <= monthAfter(last.day, 12) ? monthAfter(last.day, 1) : name;
      months.push((last = { day: next, items: 0, sources: Object.create(null) as Day["sources"] }));
    }
    last.items += items;
    for (const [source, count] of Object.entries(sources))
      last.sources[source] = (last.sources[source] ?? 0) + count;
  }
  return months;
}
