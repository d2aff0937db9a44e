import type { VNode } from "preact";
import { Details, Excerpt, ItemDetails } from "../../parts/Items";
import { SearchBox } from "../../parts/SearchBox";
import { Loaded } from "../../parts/States";
import { here, route } from "../../route";
import { useReply } from "../../server/hooks";
import type { GraphMap, Relation } from "../../server/replies";
import { capitalised, counted, date } from "../../text/format";
import { linkToEntity, nameOf } from "./dates";
import { EntityActions } from "./EntityActions";

export function EntityList(): VNode {
  const listed = useReply("graph", { matching: route.value.options.q?.trim() });
  return (
    <section class="panel stack tight" aria-label="Entities">
      <SearchBox label="Find a name" />
      <Loaded query={listed}>
        {({ entities }) =>
          entities.length === 0 ? (
            <p class="muted">No entity has that name.</p>
          ) : (
            <ul class="rows compact">
              {entities.map(({ name, sort, facts }) => (
                <li key={name}>
                  <a class="row" href={linkToEntity(name)}>
                    <strong class="row-title" dir="auto">
                      {name}
                    </strong>
                    <Details parts={[capitalised(sort), counted(facts, "fact")]} />
                  </a>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}

/** One that several facts give is shown once, from the first. */
function Relations({ edges }: { edges: Relation[] }): VNode {
  const distinct = new Map(
    edges.toReversed().map((edge) => [JSON.stringify([edge.from, edge.relation, edge.to]), edge]),
  );
  return (
    <ul class="rows compact" aria-label="Relations">
      {[...distinct.values()].map(({ id, from, relation, to, valid_from, valid_to }, n) => (
        <li key={n}>
          <a class="row" href={here({ fact: id })}>
            <span>
              <bdi class="strong">{nameOf(from)}</bdi> · {relation} ·{" "}
              <bdi class="strong">{nameOf(to)}</bdi>
            </span>
            <Details
              parts={[
                valid_from && `From ${date(valid_from)}`,
                valid_to && `until ${date(valid_to)}`,
              ]}
            />
          </a>
        </li>
      ))}
    </ul>
  );
}

export function EntityPanel({ map, name }: { map: GraphMap; name: string }): VNode {
  const known = useReply("graph", { entity: name, as_of: route.value.options.on });
  const isOwner = map.entities.some((entity) => entity.is_owner && entity.name === name);
  return (
    <section class="panel stack" aria-label="This entity">
      <Loaded query={known}>
        {({ entity, edges, facts }) => (
          <>
            {entity && (
              <div class="stack tight">
                <Details
                  parts={[
                    capitalised(entity.sort),
                    counted(entity.facts, "fact"),
                    entity.aliases.length > 0 && `Also called ${entity.aliases.join(", ")}`,
                  ]}
                />
                {!isOwner && <EntityActions name={name} aliases={entity.aliases} />}
              </div>
            )}
            {edges.length > 0 && (
              <div class="stack tight">
                <h2 class="label">Relations</h2>
                <Relations edges={edges} />
              </div>
            )}
            <div class="stack tight">
              <h2 class="label">Latest facts</h2>
              {facts.length === 0 ? (
                <p class="muted">Nothing was true of it on that day.</p>
              ) : (
                <ul class="rows compact" aria-label="Facts">
                  {facts.toReversed().map((fact) => (
                    <li key={fact.id}>
                      <a class="row" href={here({ fact: fact.id })}>
                        <span class="said" dir="auto">
                          <Excerpt text={fact.text} />
                        </span>
                        <ItemDetails item={fact} />
                      </a>
                    </li>
                  ))}
                </ul>
              )}
            </div>
          </>
        )}
      </Loaded>
    </section>
  );
}
