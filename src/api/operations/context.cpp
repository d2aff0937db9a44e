#include "recall/context.h"

#include "api/item_json.h"
#include "api/searching.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::int64_t kUsualBudget = 2000;
/// No episode is shorter, so there is no use in looking for more than the budget over this.
constexpr std::int64_t kTokensPerEpisode = 60;

Result<Json> run(Call& call) {
  const Request& request = call.request;
  const std::int64_t budget = request.integer("budget").value_or(kUsualBudget);
  Wish wish = wish_of(call);
  wish.count = static_cast<std::size_t>(std::min<std::int64_t>(budget / kTokensPerEpisode, 300));
  wish.preferred_project = request.has("project") ? request.text("project") : call.caller.project();
  wish.bar = request.flag("loose") ? Bar::asked : Bar::unasked;
  const Reach reach{static_cast<int>(request.integer("depth").value_or(1)),
                    request.flag("about_me")};
  Material material;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    const Inquiry inquiry = TRY(inquiry_of(call, mind, is_fallback));
    material =
        TRY(gather_material(mind, call.scope.for_a_model(), inquiry, wish, reach, call.task));
    return {};
  }));
  if (const auto obstacle = call.session.unfinished_erasure()) call.task.notice(obstacle->message);
  const Context context = compose_context(material, call.task.notices, budget);
  if (context.sources.empty() && !material.is_empty())
    call.task.notice("What is relevant does not fit in the budget. Raise --budget.");
  return Json{{"text", context.text},
              {"tokens", context.tokens},
              {"sources", to_json(context.sources)},
              {"mode", kModeNames[std::to_underlying(material.mode)]}};
}

}  // namespace

Operation context_operation() {
  return {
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
           {"about_me", Type::flag, "", "Give the important facts even if nothing matches"}}),
      .outputs = {{"text", kString}, {"tokens", kNumber}, {"sources", kArray}, {"mode", kString}},
      .takes_batches = true,
      .handler = run};
}

}  // namespace keepstone
