#include <ranges>

#include "api/filters.h"
#include "api/item_json.h"
#include "api/receipts.h"
#include "api/sync/devices_json.h"
#include "api/table.h"
#include "memory/absence.h"
#include "memory/erasure.h"

namespace keepstone {
namespace {

constexpr std::int64_t kMostPreviewed = 20;

Result<void> add_preview(Call& call, Mind& mind, Scope scope, const Receipt& receipt, Json& reply) {
  const Transaction snapshot = TRY(mind.read());
  const Items items(mind.store(), scope);
  const std::int64_t offset = call.request.integer("offset").value_or(0);
  const std::int64_t total = std::ssize(receipt.listed);
  std::vector<ItemRow> rows;
  for (const Position position :
       receipt.listed | std::views::drop(offset) | std::views::take(kMostPreviewed)) {
    if (const auto row = TRY(items.at(position))) rows.push_back(*row);
  }
  reply["preview"] = to_json(TRY(items.load_all(rows, call.task)));
  reply["preview_total"] = total;
  reply["plan"] = receipt.plan();
  reply["next_offset"] = offset + kMostPreviewed < total ? Json(offset + kMostPreviewed) : Json();
  Json& kinds = reply["kinds"] = Json::object();
  for (const auto [name, count] : std::views::zip(kKindNames, receipt.of_kind)) {
    if (count > 0) kinds[name] = count;
  }
  return {};
}

/// Before anything is erased, so that a slip in the path costs no receipt.
Result<void> check_receipt_path(const Request& request) {
  if (!request.has("receipt")) return {};
  const Path file = absolute_path(request.text("receipt"));
  if (path_exists(file))
    return fail(Errc::invalid_input, "{} exists. Name a new file for the receipt.", file.string());
  if (!path_exists(file.parent_path()))
    return fail(Errc::not_found, "There is no folder {} for the receipt.",
                file.parent_path().string());
  return {};
}

/// It covers ids that were forgotten before, so that one can be had once nothing is pending.
Result<void> add_receipt(Call& call, Mind& mind, const Selection& selection, Receipt erasure,
                         const BackupsReached& backups, Json& reply) {
  if (erasure.already_erased > 0) {
    const Transaction snapshot = TRY(mind.read());
    for (const Position position : TRY(select(mind.store(), selection, call.task))) {
      const Id id = TRY(mind.store().log.read_envelope(position)).id;
      if (!std::ranges::contains(erasure.items, id)) erasure.items.push_back(id);
    }
  }
  reply["receipt"] = TRY(signed_receipt(call, mind, erasure, backups));
  if (!call.request.has("receipt")) return {};
  return replace_file(absolute_path(call.request.text("receipt")),
                      reply["receipt"].dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Result<Json> run_forget(Call& call) {
  const Request& request = call.request;
  TRY(check_selection(request));
  // Somebody could take it to spare the first N.
  if (request.has("offset") && !request.flag("dry_run"))
    return fail(Errc::usage,
                "--offset only pages through a preview. Add --dry-run, or leave it out.");
  TRY(check_receipt_path(request));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  ErasureRequest wanted{TRY(selection_of(call, mind)), request.integer("expect")};
  if (call.caller.grant.permission < Permission::admin) wanted.only_by = call.caller.grant.name;
  wanted.with_same_facts = request.has("ids") && !wanted.only_by;
  if (request.has("plan")) wanted.expected_plan = request.text("plan");
  if (!request.has("ids") && TRY(lacks_bodies_held_elsewhere(mind.store().db))) {
    call.task.notice(
        "This device holds only a part of the mind, and searched only that. Run this on a device "
        "that holds everything too.");
  }
  const bool is_dry_run = request.flag("dry_run");
  const bool is_confirmed = request.flag("yes") && !is_dry_run;
  Result<Receipt> done =
      is_confirmed ? forget(mind, wanted, call.task) : preview_erasure(mind, wanted, call.task);
  if (!done && done.error().code == Errc::not_found && request.has("ids") && call.caller.is_owner())
    done.error().message += " To forget by words, use --matching.";
  Receipt receipt = TRY(std::move(done));

  if (receipt.items.empty() && receipt.titles.empty() && receipt.records == 0) {
    constexpr std::string_view kNothing = "Nothing matches, so nothing was forgotten.";
    if (!is_dry_run && receipt.already_erased == 0) return fail(Errc::not_found, "{}", kNothing);
    if (receipt.already_erased == 0) call.task.notice(std::string(kNothing));
  } else if (!is_dry_run && !is_confirmed) {
    return fail(Errc::needs_confirmation,
                "This would forget {} for good. Add --yes to do it, or --dry-run to see them.",
                counted(std::ssize(receipt.items), "item"));
  }
  for (const std::string& other : receipt.other_minds)
    call.task.notice(
        fmt("Part of this was promoted or moved to the mind '{}'. Its copy there stays until it "
            "is forgotten too.",
            other));
  for (const Id& source : receipt.sources_left)
    call.task.notice(
        fmt("Its source stays, and may hold the same words. `keepstone forget {}` erases that.",
            source.brief()));
  for (const Id& old : receipt.left_replaced)
    call.task.notice(
        fmt("The fact that it replaced stays replaced. If that is true, run `keepstone fact "
            "restore {}`.",
            old.brief()));
  const BackupsReached backups = is_dry_run ? BackupsReached() : erase_from_backups(call, mind);
  receipt.pending.append_range(backups.pending);
  if (!is_dry_run && call.caller.is_owner()) {
    const DevicesBehind devices = devices_behind(mind).value_or(DevicesBehind());
    receipt.pending.append_range(devices.pending);
    if (!devices.beyond.empty())
      call.task.notice(fmt("This cannot be confirmed from here: {}", join(devices.beyond, " ")));
  }
  Json reply = {{"erased", to_json(receipt.items)},     {"derived", receipt.derived},
                {"titles", std::ssize(receipt.titles)}, {"pending", receipt.pending},
                {"source_files", receipt.source_files}, {"dry_run", is_dry_run}};
  if (is_dry_run) TRY(add_preview(call, mind, wanted.selection.scope, receipt, reply));
  if (is_dry_run || !call.caller.is_owner()) return reply;
  reply["exports"] = exports_of(mind);
  if (const auto added =
          add_receipt(call, mind, wanted.selection, std::move(receipt), backups, reply);
      !added)
    call.task.notice(fmt("It is forgotten, but the receipt failed. {}", added.error().message));
  return reply;
}

}  // namespace

Operation forget_operation() {
  return {
      .name = "forget",
      .summary = "Erase items for good",
      .details =
          "Erases the text, its words in the index, its vectors and every fact that rests on it, "
          "restricted items included. Importing the same export again does not bring it back. "
          "Registered backups are rewritten without it. Your original files and exports are not "
          "changed; the receipt names them.",
      .examples = {{"forget 7Q3M9XKD2B", "Shows what will go, then asks"},
                   {"forget --matching \"gate code\" --dry-run", "See what holds a phrase"},
                   {"forget --import 5T8WN2C4HA --yes", "Erase all that one import added"}},
      .parameters = with_selection(
          {{"expect", Type::integer, "N", "Refuse unless exactly N items would go"},
           {"plan", Type::text, "DIGEST", "Refuse unless just what that dry run showed would go"},
           {"offset", Type::integer, "N", "In a dry run, show the 20 items after the first N"},
           {.name = "receipt",
            .placeholder = "FILE",
            .about = "Write the signed receipt to a new file",
            .is_local_only = true}}),
      .outputs = {{"erased", kArray},
                  {"derived", kNumber},
                  {"titles", kNumber},
                  {"pending", kArray},
                  {"source_files", kArray},
                  {"dry_run", kBoolean}},
      .permission = Permission::write,
      .handler = run_forget};
}

}  // namespace keepstone
