import { select } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import { Minus, Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphMap } from "../../server/replies";
import { counted } from "../../text/format";
import { asOf, linkToEntity, nameOf } from "./dates";
import { fitting, layOut, legible, pairsIn, thinned, type Label, type Point } from "./layout";

const LONGEST_LABEL = 16;

export const SORTS = ["person", "place", "organisation", "project", "animal", "thing"];

function shortened(text: string): string {
  const letters = Array.from(text);
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

interface DrawingProps {
  map: GraphMap;
  time: number;
  placeOf: (name: string) => Point;
}

function Drawing({ map, time, placeOf }: DrawingProps): VNode {
  const { entities, edges, ended, links } = asOf(map, time);
  const most = Math.max(1, ...map.entities.map(({ facts, is_owner }) => (is_owner ? 0 : facts)));
  const nodes = entities.map((entity) => {
    const radius = entity.is_owner ? 15 : 4 + 8 * Math.sqrt(entity.facts / most);
    const { x, y } = placeOf(entity.name);
    return {
      entity,
      radius,
      x,
      y,
      label: { x, y: y + radius + 14, text: shortened(nameOf(entity.name)) },
    };
  });
  const line = ({ from, to }: { from: string; to: string }): Record<string, number> => {
    const [start, end] = [placeOf(from), placeOf(to)];
    return { x1: start.x, y1: start.y, x2: end.x, y2: end.y };
  };
  const relations = pairsIn(edges).map(({ from, to, relation }): Label => {
    const [start, end] = [placeOf(from), placeOf(to)];
    return { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2, text: shortened(relation) };
  });
  const isClear = ({ x, y, text }: Label): boolean =>
    nodes.every(
      (node) =>
        Math.abs(node.y - y + 4) > node.radius + 6 ||
        Math.abs(node.x - x) > node.radius + 3 * text.length,
    );
  const shown = legible([...nodes.map(({ label }) => label), ...relations.filter(isClear)]);
  return (
    <>
      {links.map((link, n) => (
        <line key={n} class="together" {...line(link)} />
      ))}
      {pairsIn(ended).map((edge, n) => (
        <line key={n} class="relation ended" {...line(edge)} />
      ))}
      {pairsIn(edges).map((edge, n) => (
        <line key={n} class="relation" {...line(edge)} />
      ))}
      {relations
        .filter((label) => shown.has(label))
        .map(({ x, y, text }, n) => (
          <text key={n} class="relation-name" x={x} y={y}>
            {text}
          </text>
        ))}
      {nodes.map(({ entity, radius, x, y, label }) => (
        <a
          key={entity.name}
          href={linkToEntity(entity.name)}
          aria-label={`${nameOf(entity.name)}, ${counted(entity.facts, "fact")}`}
          aria-current={entity.name === map.entity?.name ? "true" : undefined}
        >
          <circle class="reach" cx={x} cy={y} r={Math.max(radius, 20)} />
          <circle class={`series-${String(SORTS.indexOf(entity.sort))}`} cx={x} cy={y} r={radius} />
          <text class={shown.has(label) ? undefined : "crowded"} x={label.x} y={label.y}>
            {label.text}
          </text>
        </a>
      ))}
    </>
  );
}

export function Picture({ map: whole, time }: { map: GraphMap; time: number }): VNode {
  const canvas = useRef<SVGSVGElement>(null);
  const [[width, height], setSize] = useState<[number, number]>([0, 0]);
  const [view, setView] = useState(zoomIdentity);
  const zooming = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .scaleExtent([0.6, 6])
        // The wheel alone, and one finger, go on scrolling the page.
        .filter((event: WheelEvent | TouchEvent) =>
          "touches" in event ? event.touches.length > 1 : event.type !== "wheel" || event.ctrlKey,
        )
        .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => setView(event.transform)),
    [],
  );
  useLayoutEffect(() => {
    const svg = canvas.current;
    if (!svg) return;
    const resizing = new ResizeObserver(() => setSize([svg.clientWidth, svg.clientHeight]));
    resizing.observe(svg);
    select(svg).call(zooming);
    return () => resizing.disconnect();
  }, []);
  const map = useMemo(() => thinned(fitting(whole, width * height)), [whole, width, height]);
  const places = useMemo(
    () => (width > 0 ? layOut(map, width, height) : null),
    [map, width, height],
  );
  const placeOf = (name: string): Point => {
    const { x, y } = places?.get(name) ?? { x: 0, y: 0 };
    return { x: view.applyX(x), y: view.applyY(y) };
  };
  const scale = (by: number): void => {
    if (canvas.current) zooming.scaleBy(select(canvas.current), by);
  };
  return (
    <div class="picture">
      <svg ref={canvas} role="group" aria-label="Entities, and how they are related">
        {places && <Drawing map={map} time={time} placeOf={placeOf} />}
      </svg>
      <div class="zoom">
        <button class="icon" aria-label="Zoom in" onClick={() => scale(1.4)}>
          <Plus />
        </button>
        <button class="icon" aria-label="Zoom out" onClick={() => scale(1 / 1.4)}>
          <Minus />
        </button>
      </div>
    </div>
  );
}
