#include "facts/graph.h"

#include <ranges>

#include "api/filters.h"
#include "api/item_json.h"
#include "api/table.h"
#include "facts/graph_map.h"
#include "memory/layouts.h"
#include "memory/selection.h"
#include "wiki/upkeep.h"

namespace keepstone {
namespace {

constexpr std::size_t kUsualLimit = 50;

Json to_json(const Node& node) {
  return {{"name", node.name},
          {"sort", kEntitySortNames[std::to_underlying(node.sort)]},
          {"facts", node.facts}};
}

Json to_json(const Edge& edge, const Item& fact) {
  const Json item = to_json(fact);
  Json json = {{"from", edge.from}, {"relation", edge.relation}, {"to", edge.to}};
  for (const char* key : {"id", "kind", "status", "valid_from", "valid_to", "sources"})
    json[key] = item[key];
  json["learned_at"] = item["recorded_at"];
  return json;
}

Result<Json> draw_map(Call& call, Mind& mind) {
  const Request& request = call.request;
  const auto centre = request.has("entity") ? std::optional(request.text("entity")) : std::nullopt;
  const GraphMap map =
      TRY(map_of(mind, call.scope, centre, call.home.settings().my_name, call.task));
  Json reply = {{"entity", nullptr},      {"entities", Json::array()}, {"edges", Json::array()},
                {"links", Json::array()}, {"facts", Json::array()},    {"total", map.total}};
  if (centre) {
    reply["entity"] = to_json(map.nodes.front().node);
    reply["entity"]["aliases"] = map.aliases_of_centre;
  }
  for (const auto& [node, since, is_owner] : map.nodes) {
    Json& json = reply["entities"].emplace_back(to_json(node));
    json["since"] = format_time(since);
    json["is_owner"] = is_owner;
  }
  const Items items(mind.store(), call.scope);
  for (const auto& [edge, opening, closing] : map.edges) {
    Item fact = TRY(items.load(closing, Titled::no));
    if (opening.position != closing.position) {
      const Item first = TRY(items.load(opening, Titled::no));
      fact.body.occurred_at = first.body.occurred_at;
      fact.envelope.recorded_at = first.envelope.recorded_at;
    }
    reply["edges"].push_back(to_json(edge, fact));
  }
  for (const auto& [from, to, facts, since] : map.links) {
    reply["links"].push_back(
        {{"from", from}, {"to", to}, {"facts", facts}, {"since", format_time(since)}});
  }
  return reply;
}

Result<Json> look(Call& call, Mind& mind) {
  const Request& request = call.request;
  const std::size_t limit = request.flag("all") ? SIZE_MAX : kUsualLimit;
  Json reply = {{"entity", nullptr},
                {"entities", Json::array()},
                {"edges", Json::array()},
                {"facts", Json::array()}};
  Neighbourhood found;
  if (request.has("entity")) {
    GraphQuestion question{
        request.text("entity"), call.home.settings().my_name, {}, {}, request.flag("past")};
    const Time now = call.home.effects().now();
    if (const auto time = TRY(request.time("as_of", now))) question.as_of = time->last;
    if (const auto time = TRY(request.time("known_at", now))) question.known_at = time->last;
    found = TRY(neighbourhood_of(mind, call.scope, question, call.task));
    reply["entity"] = to_json(found.node);
    reply["entity"]["aliases"] = found.aliases;
  } else {
    if (request.has("as_of") || request.has("known_at"))
      return fail(Errc::usage, "Name an entity, or `me`, to ask about a time.");
    const std::string text = well_formed(request.text("matching"));
    found.neighbours = TRY(nodes_matching(mind, call.scope, text, call.task));
    reply["total"] = std::ssize(found.neighbours);
    if (found.neighbours.empty() && text.empty())
      call.task.notice(
          "No fact names anything yet. `keepstone consolidate` finds facts in your history.");
  }
  for (const Node& node :
       found.neighbours | std::views::take(std::min(limit, found.neighbours.size())))
    reply["entities"].push_back(to_json(node));
  const Items items(mind.store(), call.scope);
  for (const auto& [edge, fact] : std::span(found.edges).last(std::min(limit, found.edges.size())))
    reply["edges"].push_back(to_json(edge, TRY(items.load(found.facts[fact], Titled::no))));
  const auto newest = std::span(found.facts).last(std::min(limit, found.facts.size()));
  reply["facts"] = to_json(TRY(items.load_all({newest.begin(), newest.end()}, call.task)));
  if (std::max({found.neighbours.size(), found.edges.size(), found.facts.size()}) > limit)
    call.task.notice(fmt("Each list is cut to {}. --all gives the rest.", limit));
  return reply;
}

Result<Json> show_graph(Call& call) {
  const Request& request = call.request;
  const bool is_map = request.flag("map");
  if (request.has("matching") && (is_map || request.has("entity")))
    return fail(Errc::usage,
                "--matching searches the list of entities. Give it with no entity and no --map.");
  if (is_map && (request.has("as_of") || request.has("known_at")))
    return fail(Errc::usage, "A map holds every time at once. Leave out --as-of and --known-at.");
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    reply = TRY(is_map ? draw_map(call, mind) : look(call, mind));
    return {};
  }));
  return reply;
}

Result<void> check_change(Store& store, const EntityChange& change, Task& task) {
  using enum EntityChange::Action;
  const Entities entities = TRY(Entities::load(store, Scope::everything()));
  const std::vector<Item> facts = TRY(entities.facts_about(change.name, task));
  const bool other_exists =
      !change.other.empty() && !TRY(entities.facts_about(change.other, task, 1)).empty();
  const auto is_same = [&](std::string_view a, std::string_view b) {
    return name_tag(store, a) == name_tag(store, b);
  };
  const bool are_one = is_same(entities.resolve(change.name), entities.resolve(change.other));
  if (is_same(change.other, kOwnerNode) || is_same(change.name, kOwnerNode))
    return fail(Errc::invalid_input,
                "To say which name is yours, run `keepstone config set my_name NAME`.");
  if (facts.empty() || (change.action == merge && !other_exists))
    return fail(Errc::not_found, "No fact has the {} name. `keepstone graph` lists the entities.",
                facts.empty() ? "first" : "second");
  if (change.action != rename && are_one)
    return fail(Errc::invalid_input,
                "Those are one entity already. `keepstone graph NAME` shows its names.");
  if (change.action == rename && other_exists && !are_one)
    return fail(Errc::invalid_input,
                "Another entity has that name. To make them one, use `keepstone entity merge`.");
  if (change.action == split && change.facts.empty() &&
      is_same(entities.resolve(change.name), change.name)) {
    return fail(Errc::invalid_input,
                "That is the entity's chief name. Name the alias to split off, or give a new name "
                "and its facts with --fact.");
  }
  for (const Id& id : change.facts) {
    if (!std::ranges::contains(facts, id, &Item::id))
      return fail(Errc::invalid_input,
                  "{} is no fact about that entity. `keepstone graph NAME` shows those.",
                  id.brief());
  }
  return {};
}

Result<bool> has_pages(Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  return !TRY(newest_layouts(mind.store())).empty();
}

Result<Json> change_entity(Call& call) {
  constexpr std::size_t kLongestName = 200;
  const Request& request = call.request;
  EntityChange change{*request.choice<EntityChange::Action>("action", EntityChange::kActionNames),
                      collapse_space(well_formed(request.text("name"))),
                      collapse_space(well_formed(request.text("other")))};
  const bool needs_other = change.action != EntityChange::Action::split || request.has("fact");
  if (needs_other == change.other.empty() ||
      (request.has("fact") && change.action != EntityChange::Action::split))
    return fail(Errc::usage,
                "Use `entity merge NAME INTO`, `entity rename NAME NEW`, `entity split ALIAS` or "
                "`entity split NAME NEW --fact ID`.");
  if (change.other.size() > kLongestName || request.texts("fact").size() > kMostRefsPerEvent)
    return fail(Errc::too_large, "A name may be up to {}, and a split may move {} facts.",
                format_size(kLongestName), kMostRefsPerEvent);
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  TRY(mind.write(call.task, [&](Recorder& recorder) -> Result<void> {
    for (const std::string& typed : request.texts("fact"))
      change.facts.push_back(TRY(Items(mind.store(), Scope::everything()).get(typed)).id());
    TRY(check_change(mind.store(), change, call.task));
    return record_entity_change(recorder, change);
  }));
  if (TRY(has_pages(mind))) TRY(rewrite_pages(mind, {call.home.settings().my_name}, call.task));
  return Json{{"action", request.text("action")},
              {"name", change.other.empty() ? change.name : change.other}};
}

}  // namespace

Operation graph_operation() {
  return {
      .name = "graph",
      .summary = "See a person, place or thing, and how it is related to others",
      .details =
          "Every relation comes from a fact, with the time that it was true and the time that it "
          "was learned. With no name it lists the entities; `me` is you.",
      .examples = {{"graph --matching ana", "Entities with that in a name"},
                   {"graph me --as-of 2024-01-01", "Your relations on that day"},
                   {"graph --map", "The chief entities, and what joins them"}},
      .parameters = {{"entity", Type::text, "ENTITY", "Any of its names", Place::sentence},
                     {"as_of", Type::text, "TIME", "What was true at this time"},
                     {"known_at", Type::text, "TIME", "Go by what had been learned by this time"},
                     {"past", Type::flag, "", "Include what is no longer true"},
                     {"map", Type::flag, "", "Give what it takes to draw the graph, at every time"},
                     {.name = "matching",
                      .placeholder = "TEXT",
                      .about = "Only entities with this in a name or alias",
                      .may_be_empty = true},
                     {"all", Type::flag, "", "Do not cut the lists to 50"},
                     kRestricted},
      .outputs = {{"entities", kArray}, {"edges", kArray}, {"facts", kArray}},
      .handler = show_graph};
}

Operation entity_operation() {
  return {
      .name = "entity",
      .summary = "Merge, split or rename the graph's entities",
      .details = "Your ruling outlasts consolidation and `rebuild`, and the pages follow it.",
      .examples = {{"entity merge Annie \"Ana Kovac\"", "They are one person"},
                   {"entity split Annie", "Undo that"},
                   {"entity split Ana \"Ana from work\" --fact 7Q3M9XKD2B",
                    "That fact is about another Ana"},
                   {"entity rename Heron \"Project Heron\"", ""}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .is_required = true,
                      .choices = EntityChange::kActionNames},
                     {"name", Type::text, "NAME", "The entity", Place::argument, true},
                     {"other", Type::text, "OTHER", "What it is merged into, or its new name",
                      Place::argument},
                     {"fact", Type::texts, "ID", "A fact that goes to the new name in a split"}},
      .outputs = {{"action", kString}, {"name", kString}},
      .permission = Permission::owner,
      .handler = change_entity};
}

}  // namespace keepstone
