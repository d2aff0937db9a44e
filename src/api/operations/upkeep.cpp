#include "api/embedding.h"
#include "api/filters.h"
#include "api/nightly.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> rebuild(Call& call) {
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  Counts counts;
  Position events = 0;
  TRY(mind.write_views(call.task, [&]() -> Result<void> {
    TRY(rebuild_views(mind.store(), call.task));
    counts = TRY(count_items(mind.store()));
    events = TRY(mind.store().log.last());
    return {};
  }));
  const std::int64_t embedded = TRY(embed_after_write(call, mind));
  return Json{{"events", events}, {"items", counts.items}, {"embedded", embedded}};
}

Result<Json> embed_apart(Call& call) {
  Json reply = TRY(run_apart(call.home, {"--mind", call.visits.front().mind, "embed"}, call.task));
  if (text_at(reply, "model") != call.home.model().name()) {
    call.task.notice(
        "The setting embedding_model has changed since the server started. Start it again to "
        "search with the new model.");
  }
  return reply;
}

Result<Json> embed(Call& call) {
  if (call.caller.transport == "http") return embed_apart(call);
  const std::int64_t embedded = TRY(embed_whole_mind(call));
  return Json{{"embedded", embedded}, {"model", call.home.model().name()}};
}

}  // namespace

Operation rebuild_operation() {
  return {.name = "rebuild",
          .summary = "Make every index again from the log",
          .details = "The log is not touched. Embedding again takes as long as it did at import.",
          .examples = {{"rebuild --no-embed", "Keyword search at once; the vectors later"}},
          .parameters = {kNoEmbed},
          .outputs = {{"events", kNumber}, {"items", kNumber}, {"embedded", kNumber}},
          .permission = Permission::admin,
          .handler = rebuild};
}

Operation embed_operation() {
  return {.name = "embed",
          .summary = "Finish making everything searchable by meaning",
          .details =
              "Embeds whatever has no vector from the current model, downloading the model if need "
              "be. Ctrl-C keeps what is done.",
          .examples = {{"embed", ""}},
          .outputs = {{"embedded", kNumber}, {"model", kString}},
          .permission = Permission::admin,
          .handler = embed};
}

}  // namespace keepstone
