import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import type { GraphMap } from "../../server/replies";

export interface Point {
  x: number;
  y: number;
}

export interface Label extends Point {
  text: string;
}

const STEPS = 120;
const SQUARE_PIXELS_FOR_EACH = 8000;
const MARGIN = { x: 52, y: 40 };
const LETTER_WIDTH = 6.6;
const LINE_HEIGHT = 15;

/** One for each pair that is joined, whichever way round. */
export function pairsIn<Link extends { from: string; to: string }>(links: Link[]): Link[] {
  return [
    ...new Map(links.map((link) => [JSON.stringify([link.from, link.to].sort()), link])).values(),
  ];
}

/** As many entities as there is room for. The server gives the weightiest first. */
export function fitting(map: GraphMap, area: number): GraphMap {
  const room = area / SQUARE_PIXELS_FOR_EACH;
  const entities = map.entities.filter(
    ({ name, is_owner }, n) => n < room || is_owner || name === map.entity?.name,
  );
  const names = new Set(entities.map(({ name }) => name));
  const isWithin = ({ from, to }: { from: string; to: string }): boolean =>
    from !== to && names.has(from) && names.has(to);
  return { ...map, entities, edges: map.edges.filter(isWithin), links: map.links.filter(isWithin) };
}

/** Nearly every fact is the owner's, so a link to them is kept only for what has no other. */
export function thinned(map: GraphMap): GraphMap {
  const owner = map.entities.find(({ is_owner }) => is_owner)?.name;
  const isTheOwners = ({ from, to }: { from: string; to: string }): boolean =>
    from === owner || to === owner;
  const others = map.links.filter((link) => !isTheOwners(link));
  const joined = new Set([...map.edges, ...others].flatMap(({ from, to }) => [from, to]));
  if (map.entity) joined.delete(map.entity.name);
  const lone = map.links.filter(
    (link) => isTheOwners(link) && !joined.has(link.from === owner ? link.to : link.from),
  );
  return { ...map, links: [...others, ...lone] };
}

/** The best joined is in the middle, and neighbours start side by side, so that few lines cross. */
function inARing(
  names: string[],
  links: { source: string; target: string }[],
): (SimulationNodeDatum & { name: string })[] {
  const neighboursOf = (name: string): string[] =>
    links.flatMap(({ source, target }) =>
      source === name ? target : target === name ? source : [],
    );
  const [hub = "", ...others] = names.toSorted(
    (a, b) => neighboursOf(b).length - neighboursOf(a).length,
  );
  const order = new Set([hub]);
  const visit = (name: string): void => {
    if (order.has(name)) return;
    order.add(name);
    neighboursOf(name).forEach(visit);
  };
  others.forEach(visit);
  return [...order].map((name, n) => {
    const [radius, angle] = [n === 0 ? 0 : 200, (2 * Math.PI * n) / order.size];
    return { name, x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}

/** A place for every entity of any date, so that nothing moves with the slider. */
export function layOut(map: GraphMap, width: number, height: number): Map<string, Point> {
  const links = pairsIn([...map.edges, ...map.links]).map(({ from, to }) => ({
    source: from,
    target: to,
  }));
  const nodes = inARing(
    map.entities.map(({ name }) => name),
    links,
  );
  forceSimulation(nodes)
    .force(
      "links",
      forceLink<(typeof nodes)[number], (typeof links)[number]>(links)
        .id(({ name }) => name)
        .distance(110)
        .strength(0.25),
    )
    .force("apart", forceManyBody().strength(-420))
    .force("room", forceCollide(42))
    .force("x", forceX().strength((0.07 * height) / width))
    .force("y", forceY().strength((0.07 * width) / height))
    .alphaDecay(1 - 0.001 ** (1 / STEPS))
    .stop()
    .tick(STEPS);
  const fitted = (axis: "x" | "y", room: number): ((node: SimulationNodeDatum) => number) => {
    const values = nodes.map((node) => node[axis] ?? 0);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const scale = Math.min(1.7, (room - 2 * MARGIN[axis]) / Math.max(1, most - least));
    return (node) => room / 2 + ((node[axis] ?? 0) - (least + most) / 2) * scale;
  };
  const [x, y] = [fitted("x", width), fitted("y", height)];
  return new Map(nodes.map((node) => [node.name, { x: x(node), y: y(node) }]));
}

/** Those that can be drawn without covering an earlier one. Zooming in makes room for more. */
export function legible(labels: Label[]): Set<Label> {
  const drawn: Label[] = [];
  for (const label of labels) {
    const covers = (other: Label): boolean =>
      Math.abs(other.y - label.y) < LINE_HEIGHT &&
      Math.abs(other.x - label.x) < ((other.text.length + label.text.length) * LETTER_WIDTH) / 2;
    if (!drawn.some(covers)) drawn.push(label);
  }
  return new Set(drawn);
}
