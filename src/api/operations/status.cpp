#include "api/table.h"
#include "index/vector_kernels.h"
#include "log/format.h"
#include "memory/embedding.h"
#include "memory/groups.h"
#include "memory/items.h"
#include "recall/mode.h"

namespace keepstone {
namespace {

Result<Json> counts_of(Store& store, const Result<ModelFolder>& model) {
  const Counts counts = TRY(count_items(store));
  Json json = {{"events", TRY(store.log.last())}, {"items", counts.items}};
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    json[fmt("{}s", kKindNames[kind])] = counts.of_kind[kind];
  }
  json["conversations"] = TRY(count_groups(store, Group::conversation));
  json["passages"] = counts.passages;
  json["embedded"] = model ? counts.passages - TRY(count_unembedded(store, model->fingerprint)) : 0;
  return json;
}

Result<Json> run(Call& call) {
  const MindFiles& files = call.session.files();
  const EmbeddingModel& model = call.session.model();
  const Result<ModelFolder> folder = model.inspect();
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Mode mode =
        is_fallback ? Mode::fallback : TRY(assess_mode(mind.store(), model, call.task));
    reply["mode"] = kModeNames[std::to_underlying(mode)];
    reply["counts"] = TRY(counts_of(mind.store(), folder));
    return {};
  }));
  reply["models"] = {{"embedding", {{"name", model.name()}, {"ready", folder.has_value()}}}};
  reply["mind"] = files.name;
  reply["path"] = files.mind().string();
  reply["bytes"] = size_on_disk(files.mind()) + size_on_disk(with_suffix(files.mind(), "-wal"));
  reply["format"] = current_format();
  reply["simd"] = simd_target();
  reply["version"] = KEEPSTONE_VERSION;
  return reply;
}

}  // namespace

Operation status_operation() {
  return {
      .name = "status",
      .summary = "Say what the mind holds and how recall will run",
      .details =
          "The mode is hybrid (words and meaning), keyword (no model or no vectors) or fallback "
          "(the mind cannot be opened, and its spare copy answers).",
      .examples = {{"status", ""}, {"--mind work status", "Of another mind"}},
      .outputs = {{"mode", kString},
                  {"counts", kObject},
                  {"models", kObject},
                  {"mind", kString},
                  {"path", kString},
                  {"bytes", kNumber},
                  {"format", kNumber},
                  {"simd", kString},
                  {"version", kString}},
      .handler = run};
}

}  // namespace keepstone
