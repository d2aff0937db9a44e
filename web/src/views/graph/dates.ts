import { route, to } from "../../route";
import type { GraphMap, Relation } from "../../server/replies";

export const DAY_MS = 86_400_000;

/** The server calls the owner "me", unless the setting my_name is given. */
export function nameOf(name: string): string {
  return name === "me" ? "You" : name;
}

export function linkToEntity(name: string): string {
  return to(["graph", name], { on: route.value.options.on });
}

/** The entities that had come up by then, and the relations that were true or had ended. */
export function asOf(
  map: GraphMap,
  time: number,
): Pick<GraphMap, "entities" | "edges" | "links"> & { ended: Relation[] } {
  const hasBegun = (since: string | null): boolean => !since || Date.parse(since) <= time;
  const entities = map.entities.filter(({ since }) => hasBegun(since));
  const names = new Set(entities.map(({ name }) => name));
  const joins = ({ from, to }: { from: string; to: string }): boolean =>
    names.has(from) && names.has(to);
  const hasEnded = (end: string | null): boolean => end !== null && Date.parse(end) <= time;
  return {
    entities,
    edges: map.edges.filter(
      (edge) =>
        joins(edge) && hasBegun(edge.valid_from ?? edge.learned_at) && !hasEnded(edge.valid_to),
    ),
    ended: map.edges.filter((edge) => joins(edge) && hasEnded(edge.valid_to)),
    links: map.links.filter((link) => joins(link) && hasBegun(link.since)),
  };
}

/** Days are counted from 1970 on this device's calendar. */
export function dayOf(time: number): number {
  return Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / DAY_MS);
}

export function dayName(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function endOf(day: number): number {
  return Date.parse(`${dayName(day)}T23:59:59`);
}
