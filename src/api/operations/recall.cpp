#include "api/filters.h"
#include "api/hit_json.h"
#include "api/searching.h"
#include "api/table.h"
#include "memory/decisions.h"
#include "memory/echo.h"
#include "recall/completion.h"

namespace keepstone {
namespace {

/// The query with its last word finished, unless one of the minds knows that word as it stands.
Result<std::optional<std::string>> completed_query(Call& call) {
  const std::string query = well_formed(call.request.text("query"));
  if (query.size() > kLongestQuery) return std::nullopt;
  bool is_whole = false;
  WordCompletion best;
  TRY(for_each_mind(call, [&](Call& there) {
    return there.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
      // The words are counted for the owner's usual scope, and no narrower one.
      if (is_whole || !there.scope.allows(Privacy::private_)) return {};
      WordCompletion found = TRY(complete(mind, there.scope, query));
      is_whole = found.is_whole;
      if (found.word && (!best.word || found.word->count > best.word->count))
        best = std::move(found);
      return {};
    });
  }));
  if (is_whole || !best.word) return std::nullopt;
  return query.substr(0, best.begin) + best.word->spelling;
}

Result<Json> run_recall(Call& call) {
  const Request& request = call.request;
  Wish wish = wish_of(call);
  wish.count =
      static_cast<std::size_t>(request.integer("k").value_or(call.home.settings().recall_results));
  if (request.flag("loose")) wish.bar = Bar::none;
  // A term's weight comes from every item, so the full account is for the owner.
  if (request.flag("explain") && !call.caller.is_owner())
    return fail(Errc::forbidden, "Only the owner may ask for --explain. Leave it out.");
  if (request.flag("partial") && !call.caller.is_owner())
    return fail(Errc::forbidden, "Only the owner may ask for --partial. Leave it out.");
  std::optional<std::string> completed;
  if (request.flag("partial")) completed = TRY(completed_query(call));
  if (!call.caller.is_owner()) wish.preferred_project = call.caller.project();
  Inquiry inquiry;
  Answer answer;
  TRY(for_each_mind(call, [&](Call& there) {
    return there.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
      wish.filter = TRY(filter_of(there, mind));
      wish.filter.without_superseded = !wish.filter.as_of;
      if (wish.filter.source.empty() && wish.filter.conversation.empty())
        wish.filter.without_source = kEchoSource;
      inquiry = TRY(inquiry_of(there, mind, is_fallback, completed));
      Answer found = TRY(recall(mind, there.scope, inquiry, wish, call.task));
      for (Hit& hit : found.hits) hit.item.mind = mind.files().name;
      answer.merge(std::move(found), wish.count);
      return {};
    });
  }));

  Json reply{{"mode", kModeNames[std::to_underlying(answer.mode)]},
             {"relevance", kRelevanceNames[std::to_underlying(answer.relevance)]},
             {"minds", minds_of(call)},
             {"results", Json::array()}};
  if (request.flag("partial")) reply["completed"] = completed ? Json(*completed) : Json();
  if (answer.hits.empty() && call.caller.is_owner() && call.caller.mind.empty() &&
      call.visits.size() == 1 && call.visits.front().mind != kPersonalMind &&
      !request.has("across")) {
    call.task.notice(fmt("Only the mind '{}' was searched. --all-minds searches the others too.",
                         call.visits.front().mind));
  }
  if (answer.found_only_noise)
    call.task.notice(fmt("Nothing {} is close to the query.{}",
                         has_a_filter(request) ? "within the filters" : "stored",
                         call.caller.is_owner() ? " --loose gives the nearest all the same." : ""));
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
           {"partial", Type::flag, "", "The last word may be unfinished"},
           {"as_of", Type::text, "TIME", "What had happened and was true at this time"},
           kRestricted})),
      .outputs = {{"mode", kString},
                  {"results", kArray},
                  {"relevance", kString},
                  {"minds", kArray}},
      .target = Target::across_minds,
      .takes_batches = true,
      .handler = run_recall};
}

}  // namespace keepstone
