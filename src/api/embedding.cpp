#include "api/embedding.h"

#include "memory/embedding.h"
#include "recall/language.h"
#include "recall/mode.h"

namespace keepstone {

Result<std::int64_t> embed_waiting(Call& call, Mind& mind, PassageRange range) {
  EmbeddingModel& model = call.home.model();
  if (const auto folder = model.inspect()) {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(count_unembedded(mind.store(), folder->fingerprint)) <= 0) return 0;
  }
  const auto embed = [&](const Embedder* embedder) {
    return embed_backlog(mind, *embedder, call.task, range)
        .transform_error([&](const Error& cause) {
          return cause.code == Errc::model_unavailable ? model.unusable(cause) : cause;
        });
  };
  return model.load(call.task).and_then(embed).transform_error([](Error cause) {
    if (cause.code != Errc::model_unavailable) {
      cause.message +=
          " All the text is stored, and can be found by keyword. `keepstone embed` goes on from "
          "here.";
    }
    return cause;
  });
}

Result<std::int64_t> embed_after_write(Call& call, Mind& mind, PassageRange range) {
  if (call.request.flag("no_embed")) return 0;
  Result<std::int64_t> embedded = embed_waiting(call, mind, range);
  if (embedded || embedded.error().code != Errc::model_unavailable) return embedded;
  notice_keywords_only(call.task, embedded.error().message);
  return 0;
}

Result<void> advise_on_language(Call& call, Mind& mind, PassageNumber first) {
  const CatalogModel* model = call.home.model().known();
  if (model == nullptr || model->name == kMultilingualModel) return {};
  const Transaction snapshot = TRY(mind.read());
  if (!TRY(is_often_not_english(mind.store(), first))) return {};
  call.task.notice(fmt(
      "Much of this text is not in English, and the model {} knows only English. To find it by "
      "meaning, and from other languages, run `keepstone config set embedding_model {}` and then "
      "`keepstone embed`.",
      model->name, kMultilingualModel.substr(kMultilingualModel.find('/') + 1)));
  return {};
}

}  // namespace keepstone
