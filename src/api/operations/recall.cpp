#include "api/filters.h"
#include "api/hit_json.h"
#include "api/searching.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> run(Call& call) {
  const Request& request = call.request;
  Wish wish = wish_of(call);
  wish.count = static_cast<std::size_t>(
      request.integer("k").value_or(call.session.settings().recall_results));
  if (request.flag("loose")) wish.bar = Bar::none;
  Inquiry inquiry;
  Answer answer;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    wish.filter = TRY(filter_of(call, mind));
    wish.filter.without_superseded = !wish.filter.as_of;
    inquiry = TRY(inquiry_of(call, mind, is_fallback));
    answer = TRY(recall(mind, call.scope, inquiry, wish, call.task));
    return {};
  }));

  Json reply{{"mode", kModeNames[std::to_underlying(answer.mode)]},
             {"relevance", kRelevanceNames[std::to_underlying(answer.relevance)]},
             {"results", Json::array()}};
  if (answer.found_only_noise)
    call.task.notice(
        fmt("Nothing {} is close to the query. --loose gives the nearest all the same.",
            has_a_filter(request) ? "within the filters" : "stored"));
  for (const Hit& hit : answer.hits) {
    Json json = to_json(hit);
    if (request.flag("explain")) json["explain"] = explanation(hit, weights_of(wish.profile));
    reply["results"].push_back(std::move(json));
  }
  if (request.flag("explain")) reply["explain"] = explanation(inquiry.query);
  return reply;
}

}  // namespace

Operation recall_operation() {
  return {
      .name = "recall",
      .summary = "Find what was said, by its words and its meaning",
      .details =
          "Ask in plain words. Case, accents and word endings do not matter, and no character is "
          "an operator. Dates and speakers in the query count. Facts that were replaced are left "
          "out, unless --as-of asks for their time.",
      .examples = {{"recall which glaze did I choose last spring", ""},
                   {"recall invoice --since \"last month\" -k 3", "The best three since then"},
                   {"recall the roof --profile recent --explain", "Favour the new, and say why"},
                   {"recall where do I live --as-of 2024-01-01", "What was true on that day"}},
      .parameters = with_filters(with_search_options(
          {{.name = "k",
            .type = Type::integer,
            .placeholder = "N",
            .about = "How many results at most",
            .least = 1,
            .most = 1000},
           {"explain", Type::flag, "", "Show why each result ranked"},
           {"loose", Type::flag, "", "Give the nearest results, even if they seem unrelated"},
           {"as_of", Type::text, "TIME", "What had happened and was true at this time"},
           kRestricted})),
      .outputs = {{"mode", kString}, {"results", kArray}, {"relevance", kString}},
      .takes_batches = true,
      .handler = run};
}

}  // namespace keepstone
