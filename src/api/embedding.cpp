#include "api/embedding.h"

#include "memory/embedding.h"
#include "recall/mode.h"

namespace keepstone {

Result<std::int64_t> embed_waiting(Call& call, Mind& mind, PassageNumber from) {
  EmbeddingModel& model = call.session.model();
  if (const auto folder = model.inspect()) {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(count_unembedded(mind.store(), folder->fingerprint)) <= 0) return 0;
  }
  const auto embed = [&](const Embedder* embedder) {
    return embed_backlog(mind, *embedder, call.task, from).transform_error([&](const Error& cause) {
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

Result<std::int64_t> embed_after_write(Call& call, Mind& mind, PassageNumber from) {
  if (call.request.flag("no_embed")) return 0;
  Result<std::int64_t> embedded = embed_waiting(call, mind, from);
  if (embedded || embedded.error().code != Errc::model_unavailable) return embedded;
  notice_keywords_only(call.task, embedded.error().message);
  return 0;
}

}  // namespace keepstone
