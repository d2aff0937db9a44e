#include "recall/recall.h"

#include "api/filters.h"
#include "api/item_json.h"
#include "api/table.h"
#include "memory/location.h"

namespace keepstone {
namespace {

Json to_json(ByteRange range) { return Json::array({range.begin, range.end}); }

Json to_json(const Hit& hit) {
  Json json = to_json(hit.item);
  json["score"] = hit.score;
  json["passage"] = to_json(hit.passage);
  if (hit.item.row.kind == Kind::document) {
    const Location place =
        locate(hit.item.body, (hit.matches.empty() ? hit.passage : hit.matches.front()).begin);
    json["location"] = {{"line", place.line ? Json(*place.line) : Json()},
                        {"page", place.page ? Json(*place.page) : Json()},
                        {"heading", place.heading.empty() ? Json() : Json(place.heading)}};
  }
  Json& matches = json["matches"] = Json::array();
  for (const ByteRange& match : hit.matches) matches.push_back(to_json(match));
  return json;
}

Result<Json> run(Call& call) {
  Answer answer;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    const std::int64_t count =
        call.request.integer("k").value_or(call.session.settings().recall_results);
    Question question{well_formed(call.request.text("query")), static_cast<std::size_t>(count),
                      TRY(filter_of(call, mind))};
    question.filter.without_superseded = !question.filter.as_of;
    EmbeddingModel* model = is_fallback ? nullptr : &call.session.model();
    answer = TRY(recall(mind, call.scope, question, model, call.task));
    if (is_fallback) answer.mode = Mode::fallback;
    return {};
  }));
  Json results = Json::array();
  for (const Hit& hit : answer.hits) results.push_back(to_json(hit));
  return Json{{"mode", kModeNames[std::to_underlying(answer.mode)]},
              {"results", std::move(results)}};
}

}  // namespace

Operation recall_operation() {
  return {
      .name = "recall",
      .summary = "Find what was said, by its words and its meaning",
      .details =
          "Ask in plain words. Case, accents and word endings do not matter, and no character is "
          "an operator. Facts that were replaced are left out, unless --as-of asks for their time.",
      .examples = {{"recall which glaze did I choose for the bowls", ""},
                   {"recall invoice --since \"last month\" -k 3", "The best three since then"},
                   {"recall where do I live --as-of 2024-01-01", "What was true on that day"}},
      .parameters = with_filters(
          {{"query", Type::text, "QUERY", "What to look for", Place::sentence, true},
           {.name = "k",
            .type = Type::integer,
            .placeholder = "N",
            .about = "How many results at most",
            .least = 1,
            .most = 1000},
           {"as_of", Type::text, "TIME", "What had happened and was true at this time"},
           {"now", Type::text, "TIME", "The time that \"last week\" counts from"},
           kRestricted}),
      .outputs = {{"mode", kString}, {"results", kArray}},
      .takes_batches = true,
      .handler = run};
}

}  // namespace keepstone
