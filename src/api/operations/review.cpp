#include <ranges>
#include <set>

#include "api/filters.h"
#include "api/item_json.h"
#include "api/journal_json.h"
#include "api/table.h"
#include "assistant/proposals.h"
#include "facts/history.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 5> kLists = {"contested", "proposals", "rejected", "skipped",
                                                    "runs"};
constexpr std::int64_t kUsuallyReviewed = 50;

/// Counts every entry, and makes only those that are wanted.
struct Listing {
  std::int64_t limit = 0;
  std::int64_t total = 0;
  Json entries = Json::array();

  [[nodiscard]] bool wants_next() { return total++ < limit; }
};

Result<void> list_contested(Call& call, Store& store, Listing& listing) {
  const Items items(store, call.scope);
  std::set<Id> listed;
  for (const ItemRow& row :
       TRY(items.list({.kind = Kind::fact, .without_superseded = true})) | std::views::reverse) {
    const auto fact =
        row.status == Status::contested ? TRY(items.load_if_whole(row, call.task)) : std::nullopt;
    if (!fact || listed.contains(fact->id())) continue;
    std::vector<Item> facts = TRY(rivals_of(store, call.scope, *fact, call.task));
    facts.push_back(*fact);
    listed.insert_range(facts | std::views::transform(&Item::id));
    if (listing.wants_next()) listing.entries.push_back({{"facts", to_json(facts)}});
  }
  return {};
}

Result<void> list_proposals(Call& call, Store& store, Listing& listing) {
  for (const Noted& proposal : TRY(open_proposals(store)) | std::views::reverse) {
    if (!call.scope.allows(proposal.body.privacy) ||
        !TRY(is_within(store, call.scope, proposal.envelope)) || !listing.wants_next())
      continue;
    listing.entries.push_back(
        {{"id", proposal.id().text()},
         {"text", proposal.text()},
         {"about", kind_of(proposal.envelope) ? "fact" : "identity"},
         {"stale", proposal.envelope.type != kProposalEvent},
         {"time", format_time(proposal.envelope.recorded_at)},
         {"source", ids_as_field(proposal.envelope.targets(RefType::derived_from))}});
  }
  return {};
}

Result<void> list_skipped(Call& call, Store& store, const RunRecord& run, Listing& listing) {
  const Items items(store, call.scope);
  for (const auto& [episode, why_none] : run.inputs) {
    const auto row =
        why_none.empty() ? std::nullopt : TRY(items.at(TRY(store.log.find(episode)).value_or(0)));
    if (!row || !listing.wants_next()) continue;
    listing.entries.push_back(to_json(TRY(items.load(*row))));
    listing.entries.back()["reason"] = why_none;
  }
  return {};
}

Result<void> list_for_review(Call& call, Store& store, std::string_view what, Listing& listing) {
  const std::string wanted = id_suffix(call.request.text("run")).value_or(call.request.text("run"));
  if (what == "contested") return list_contested(call, store, listing);
  if (what == "proposals") return list_proposals(call, store, listing);
  if (what == "rejected") {
    for (const Rejection& rejection : TRY(read_rejections(store, call.scope))) {
      if (rejection.run.ends_with(wanted) && listing.wants_next())
        listing.entries.push_back(to_json(rejection));
    }
    return {};
  }
  for (const RunRecord& run : TRY(read_runs(store))) {
    if (!run.run.ends_with(wanted)) continue;
    if (what == "skipped") {
      TRY(list_skipped(call, store, run, listing));
    } else if (listing.wants_next()) {
      listing.entries.push_back(to_json(run));
      if (!wanted.empty())
        listing.entries.back()["inputs"] =
            to_json(run.inputs | std::views::transform(&RunInput::episode) |
                    std::ranges::to<std::vector>());
    }
  }
  return {};
}

Result<Json> run_review(Call& call) {
  const std::string what = call.request.has("what") ? call.request.text("what") : "contested";
  Listing listing;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    listing = {call.request.flag("all") ? INT64_MAX : kUsuallyReviewed};
    const Transaction snapshot = TRY(mind.read());
    if (!call.request.has("what") && !TRY(open_proposals(mind.store())).empty())
      call.task.notice("A proposal waits in `keepstone review proposals`.");
    return list_for_review(call, mind.store(), what, listing);
  }));
  return Json{{"what", what}, {"entries", std::move(listing.entries)}, {"total", listing.total}};
}

}  // namespace

Operation review_operation() {
  return {.name = "review",
          .summary = "See contested facts, and what consolidation left out",
          .details =
              "`contested` lists facts that conflict, for `keepstone fact confirm` to settle. "
              "`proposals` has the changes of identity that were asked for in the chat, and what a "
              "device wrote as the merger after it had lost that role. "
              "`rejected` has the claims that the gate "
              "stopped, and `skipped` the messages that gave no fact, each with the reason. `runs` "
              "has each consolidation.",
          .examples = {{"review", "What waits for you"}, {"review rejected", ""}},
          .parameters = {{.name = "what",
                          .placeholder = "LIST",
                          .about = "Which list; contested unless given",
                          .place = Place::argument,
                          .choices = kLists},
                         {"run", Type::text, "ID", "Only this run's"},
                         {"all", Type::flag, "", "All of them, not the newest 50"},
                         kRestricted},
          .outputs = {{"what", kString}, {"entries", kArray}, {"total", kNumber}},
          .permission = Permission::owner,
          .handler = run_review};
}

}  // namespace keepstone
