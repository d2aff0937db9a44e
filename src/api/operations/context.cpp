#include "recall/context.h"

#include <set>

#include "api/filters.h"
#include "api/item_json.h"
#include "api/searching.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::int64_t kUsualBudget = 2000;
/// No episode is shorter, so there is no use in looking for more than the budget over this.
constexpr std::int64_t kTokensPerEpisode = 60;

Result<Reach> reach_of(const Call& call) {
  const Request& request = call.request;
  std::set<std::string> without;
  for (const std::string& id : request.texts("without"))
    without.emplace(brief_id(id_suffix(id).value_or("")));
  const Time since = TRY(request.time("conversation_since", TRY(now_of(call))))
                         .value_or(TimeSpan{INT64_MIN})
                         .first;
  const auto is_known = [without = std::move(without), conversation = request.text("conversation"),
                         since](const Item& item) {
    return without.contains(item.id().brief()) ||
           (!conversation.empty() && item.body.field(field::kSourceConversation) == conversation &&
            item.body.occurred_at >= since);
  };
  return Reach{static_cast<int>(request.integer("depth").value_or(1)), request.flag("about_me"),
               is_known};
}

Result<Json> run_context(Call& call) {
  const Request& request = call.request;
  if (!request.has("query") && !request.flag("about_me"))
    return fail(Errc::usage,
                "QUERY is missing (in JSON, the key 'query'). Only --about-me does without.");
  const std::int64_t budget = request.integer("budget").value_or(kUsualBudget);
  Wish wish = wish_of(call);
  wish.count = static_cast<std::size_t>(std::min<std::int64_t>(budget / kTokensPerEpisode, 300));
  wish.preferred_project = request.has("project") ? request.text("project") : call.caller.project();
  wish.bar = request.flag("loose") ? Bar::asked : Bar::unasked;
  const Reach reach = TRY(reach_of(call));
  Material material;
  TRY(for_each_mind(call, [&](Call& there) {
    return there.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
      const Scope scope = there.scope.for_a_model();
      Material found;
      if (request.has("query")) {
        const Inquiry inquiry = TRY(inquiry_of(there, mind, is_fallback));
        found = TRY(gather_material(mind, scope, inquiry, wish, reach, call.task));
      } else {
        found = TRY(gather_newest(mind, scope, wish.preferred_project, reach, call.task));
        if (is_fallback) found.mode = Mode::fallback;
      }
      material.merge(std::move(found), call.visits.size() > 1 ? mind.files().name : "");
      return {};
    });
  }));
  const Context context = compose_context(material, call.task.notices, budget);
  if (context.sources.empty() && !material.is_empty())
    call.task.notice("What is relevant does not fit in the budget. Raise --budget.");
  return Json{{"text", context.text},
              {"tokens", context.tokens},
              {"sources", to_json(context.sources)},
              {"mode", kModeNames[std::to_underlying(material.mode)]},
              {"minds", minds_of(call)}};
}

}  // namespace

Operation context_operation() {
  Operation operation{
      .name = "context",
      .summary = "Gather what a model should know for one prompt",
      .details =
          "Gives text to put before a prompt: the person's important facts, then the facts and the "
          "dated turns that bear on the prompt, each with its id and marked as quoted data. "
          "Restricted and flagged items are left out. When nothing is relevant it gives nothing.",
      .examples = {{"context \"plan a dinner for my sister\"", ""},
                   {"context \"why does the build fail\" --budget 800", "In at most 800 tokens"}},
      .parameters = with_search_options(
          {{.name = "budget",
            .type = Type::integer,
            .placeholder = "TOKENS",
            .about = "How long it may be; 2000 unless given",
            .least = kSmallestBudget,
            .most = 200'000},
           {"project", Type::text, "NAME",
            "Prefer this project; the current folder's unless given"},
           {.name = "depth",
            .type = Type::integer,
            .placeholder = "N",
            .about = "How many citations to follow from a match; 1 unless given",
            .most = 5},
           {"loose", Type::flag, "", "Also give weak matches"},
           {"about_me", Type::flag, "",
            "Give the important facts even if nothing matches; with no query, also the newest"},
           {"quick", Type::flag, "", "Of a long query, match only the start and end by meaning"},
           {"without", Type::texts, "ID", "Leave out this item, which the model has already"},
           {"conversation", Type::text, "ID", "Leave out the turns of this ongoing conversation"},
           {"conversation_since", Type::text, "TIME", "But not those from before this time"}}),
      .outputs = {{"text", kString},
                  {"tokens", kNumber},
                  {"sources", kArray},
                  {"mode", kString},
                  {"minds", kArray}},
      .target = Target::across_minds,
      .takes_batches = true,
      .handler = run_context};
  operation.parameters.front().is_required = false;
  return operation;
}

}  // namespace keepstone
