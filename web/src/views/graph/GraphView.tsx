import { Waypoints } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Heading } from "../../parts/Frame";
import { Empty, Loaded } from "../../parts/States";
import { here, replace, route, to } from "../../route";
import { useReply, useSettled } from "../../server/hooks";
import type { GraphMap } from "../../server/replies";
import { capitalised, date, number } from "../../text/format";
import { DistilButton } from "../import/Distil";
import { DAY_MS, dayName, dayOf, endOf, nameOf } from "./dates";
import { EntityList, EntityPanel } from "./Panels";
import { Picture, SORTS } from "./Picture";

const SLIDER_PAUSE_MS = 150;

function Legend({ map }: { map: GraphMap }): VNode {
  return (
    <p class="legend">
      {SORTS.map(
        (sort, n) =>
          map.entities.some((entity) => entity.sort === sort) && (
            <span key={sort}>
              <i class={`dot series-${String(n)}`} />
              {capitalised(sort)}
            </span>
          ),
      )}
      {map.edges.some(({ valid_to }) => valid_to) && <span>Dotted: no longer true</span>}
      {!map.entity && map.total > map.entities.length && (
        <span>The most mentioned of {number(map.total)}</span>
      )}
    </p>
  );
}

/** The picture follows the slider at once, and the URL and the panel once it rests. */
function ThroughTime({ map }: { map: GraphMap }): VNode {
  const today = dayOf(Date.now());
  const starts = map.entities.flatMap(({ since }) => (since ? [dayOf(Date.parse(since))] : []));
  const first = Math.min(today - 1, ...starts);
  const wanted = Math.floor(Date.parse(route.value.options.on ?? "") / DAY_MS);
  const [day, setDay] = useState(wanted < today ? wanted : today);
  const settled = useSettled(day, SLIDER_PAUSE_MS);
  useEffect(() => replace(here({ on: settled < today ? dayName(settled) : null })), [settled]);
  const dayInWords = day < today ? date(endOf(day)) : "Today";
  return (
    <section class="card graph-card" aria-label="The graph">
      <Picture map={map} time={endOf(day)} />
      <div class="slider">
        <input
          type="range"
          aria-label="As of"
          aria-valuetext={dayInWords}
          min={first}
          max={today}
          value={day}
          onInput={(event) => setDay(event.currentTarget.valueAsNumber)}
        />
        <span>{dayInWords}</span>
      </div>
      <Legend map={map} />
    </section>
  );
}

export function GraphView({ path: [name] }: { path: string[] }): VNode {
  const map = useReply("graph map", { entity: name });
  const whole = to(["graph"], { on: route.value.options.on });
  return (
    <>
      {name ? (
        <Heading title={nameOf(map.reply?.entity?.name ?? name)} up={["The whole graph", whole]} />
      ) : (
        <Heading title="Graph" about="The people, places and things in your facts, at any date." />
      )}
      <Loaded query={map}>
        {(reply) =>
          reply.entities.length === 0 ? (
            <Empty icon={Waypoints} title="Nobody and nothing is named yet">
              <p>The graph is drawn from the names in your facts.</p>
              <DistilButton isPrimary />
            </Empty>
          ) : (
            <div class="graph-columns">
              <ThroughTime map={reply} />
              {reply.entity ? <EntityPanel map={reply} name={reply.entity.name} /> : <EntityList />}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
