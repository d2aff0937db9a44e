#include "access/pauses.h"
#include "api/attention.h"
#include "api/backup_json.h"
#include "api/backups.h"
#include "api/observing.h"
#include "api/table.h"
#include "identity/gating.h"
#include "index/vector_kernels.h"
#include "log/format.h"
#include "memory/embedding.h"
#include "memory/groups.h"
#include "memory/items.h"
#include "memory/scrub.h"
#include "recall/mode.h"

namespace keepstone {
namespace {

/// Even a number says something of what is hidden, so others get only what they may read.
Result<Json> visible_counts(Store& store, Scope scope) {
  Json json = Json::object();
  std::int64_t total = 0;
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    const std::int64_t count = TRY(
        Items(store, scope).count({.kind = static_cast<Kind>(kind), .without_old_versions = true}));
    json[fmt("{}s", kKindNames[kind])] = count;
    total += count;
  }
  json["items"] = total;
  return json;
}

Result<Json> counts_of(Store& store, const Result<ModelFolder>& model) {
  const Counts counts = TRY(count_items(store));
  const Position events = TRY(store.log.last());
  Json json = {{"events", events}, {"items", counts.items}};
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    json[fmt("{}s", kKindNames[kind])] = counts.of_kind[kind];
  }
  json["conversations"] = TRY(count_groups(store, Group::conversation));
  json["passages"] = counts.passages;
  json["embedded"] = model ? counts.passages - TRY(count_unembedded(store, model->fingerprint)) : 0;
  return json;
}

/// Another process may have begun it, so the file is asked rather than this connection.
Result<std::optional<std::string>> erasure_under_way(Mind& mind) {
  mind.resume_erasure();
  if (const auto& obstacle = mind.unfinished_erasure()) return obstacle->message;
  if (!TRY(is_scrub_owed(mind.store().db))) return std::nullopt;
  return "Forgotten text is still being removed from the mind's files. Look again shortly.";
}

Result<Json> run_status(Call& call) {
  const MindFiles& files = call.session.files();
  const EmbeddingModel& model = call.home.model();
  const Result<ModelFolder> folder = model.inspect();
  const bool is_owner = call.caller.is_owner();
  Json reply;
  std::optional<Id> id;
  std::optional<std::string> unscrubbed;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    if (is_owner && !is_fallback) unscrubbed = TRY(erasure_under_way(mind));
    const Transaction snapshot = TRY(mind.read());
    if (!is_fallback && Mind::exists(files)) id = mind.store().identity.id;
    const Mode mode =
        is_fallback ? Mode::fallback : TRY(assess_mode(mind.store(), model, call.task));
    reply["mode"] = kModeNames[std::to_underlying(mode)];
    reply["counts"] =
        TRY(is_owner ? counts_of(mind.store(), folder) : visible_counts(mind.store(), call.scope));
    return {};
  }));
  reply["models"] = {{"embedding", {{"name", model.name()}, {"ready", folder.has_value()}}}};
  reply["mind"] = files.name;
  reply["path"] = (is_owner ? files.mind() : files.mind().filename()).string();
  reply["bytes"] =
      is_owner ? size_on_disk(files.mind()) + size_on_disk(with_suffix(files.mind(), "-wal")) : 0;
  reply["format"] = current_format();
  reply["simd"] = simd_target();
  reply["version"] = KEEPSTONE_VERSION;
  reply["paused"] = Pauses::load(call.home.registry()).value_or(Pauses{}).since.has_value();
  reply["backups"] = Json::array();
  reply["pending"] = Json::array();
  if (!is_owner) return reply;
  if (Gating(files.home).is_on()) reply["gating"] = true;
  reply["pending"] = settle_backups(call);
  if (unscrubbed) reply["pending"].push_back(*unscrubbed);
  reply["backups"] = describe_backups(BackupList::load(files.home).value_or(BackupList()),
                                      call.home.effects().now(), files.name, id);
  notice_what_needs_attention(call.home, call.task);
  call.session.release(call.task);
  const Json observer = observer_report(call.home);
  reply["observe"] = observer["state"];
  if (observer["state"] == "unavailable")
    call.task.notice(std::string(text_at(observer, "reason")));
  return reply;
}

}  // namespace

Operation status_operation() {
  return {
      .name = "status",
      .summary = "Say what the mind holds and how recall will run",
      .details =
          "The mode is hybrid (words and meaning), keyword (no model or no vectors) or fallback "
          "(the mind cannot be opened, and its spare copy answers). It says when a backup was last "
          "proven to restore, and tries again any erasure that has yet to reach one.",
      .examples = {{"status", ""}, {"--mind work status", "Of another mind"}},
      .outputs = {{"mode", kString},
                  {"counts", kObject},
                  {"models", kObject},
                  {"mind", kString},
                  {"path", kString},
                  {"bytes", kNumber},
                  {"format", kNumber},
                  {"simd", kString},
                  {"version", kString},
                  {"paused", kBoolean},
                  {"backups", kArray},
                  {"pending", kArray}},
      .handler = run_status};
}

}  // namespace keepstone
