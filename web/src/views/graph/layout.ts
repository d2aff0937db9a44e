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

const STEPS = 300;
const MARGIN = { x: 52, y: 40 };
const LETTER_WIDTH = 6.6;
const LINE_HEIGHT = 15;

/** Nearly every fact is the owner's, so a link to them is kept only for what has no other. */
export function thinned(map: GraphMap): GraphMap {
  const owner = map.entities.find(({ is_owner }) => is_owner)?.name;
  const isTheOwners = ({ from, to }: { from: string; to: string }): boolean =>
    from === owner || to === owner;
  const others = map.links.filter((link) => !isTheOwners(link));
  const joined = new Set([...map.edges, ...others].flatMap(({ from, to }) => [from, to]));
  const lone = map.links.filter(
    (link) => isTheOwners(link) && !joined.has(link.from === owner ? link.to : link.from),
  );
  return { ...map, links: [...others, ...lone] };
}

/** A place for every entity of any date, so that nothing moves with the slider. */
export function layOut(map: GraphMap, width: number, height: number): Map<string, Point> {
  const nodes: (SimulationNodeDatum & { name: string })[] = map.entities.map(({ name }) => ({
    name,
  }));
  const names = new Set(nodes.map(({ name }) => name));
  const links = [...map.edges, ...map.links]
    .filter(({ from, to }) => from !== to && names.has(from) && names.has(to))
    .map(({ from, to }) => ({ source: from, target: to }));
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
