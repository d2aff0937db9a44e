#include "api/embedding.h"

#include "base/process.h"
#include "memory/embedding.h"
#include "recall/language.h"
#include "recall/mode.h"

namespace keepstone {
namespace {

Path embedding_lock(const MindFiles& files) { return files.home / (files.name + ".embedding"); }

Result<std::int64_t> embed_until_done(Call& call) {
  if (!Mind::exists(call.session.files())) TRY(call.home.model().load(call.task));
  // An import may have made it during the download.
  if (!Mind::exists(call.session.files())) {
    call.task.notice(call.session.no_mind_yet());
    return 0;
  }
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  // Writers leave their passages to this run, and a rebuild puts some behind it.
  std::int64_t embedded = 0;
  while (const std::int64_t more = TRY(embed_waiting(call, mind))) embedded += more;
  return embedded;
}

}  // namespace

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

Result<std::int64_t> embed_whole_mind(Call& call) {
  const MindFiles& files = call.session.files();
  if (!path_exists(files.home)) return embed_until_done(call);
  const Result<FileLock> only_run = FileLock::acquire_if_free(embedding_lock(files));
  if (!only_run && only_run.error().code == Errc::busy)
    return fail(Errc::busy, "The mind '{}' is being embedded already. Wait for that to end.",
                files.name);
  if (!only_run) return std::unexpected(only_run.error());
  Result<std::int64_t> embedded = embed_until_done(call);
  std::ignore = remove_file(embedding_lock(files));
  return embedded;
}

Result<std::int64_t> embed_after_write(Call& call, Mind& mind, PassageRange range) {
  if (call.request.flag("no_embed")) return 0;
  const bool is_whole_backlog =
      range.first == PassageRange{}.first && range.last == PassageRange{}.last;
  if (is_held_by_a_process(embedding_lock(mind.files())) &&
      (is_whole_backlog || !call.home.model().inspect())) {
    call.task.notice(
        "This can be found by keyword now, and by meaning once the embedding that is under way "
        "has reached it.");
    return 0;
  }
  Result<std::int64_t> embedded = embed_waiting(call, mind, range);
  if (embedded || embedded.error().code != Errc::model_unavailable) return embedded;
  notice_keywords_only(call.task, embedded.error().message);
  return 0;
}

void embed_or_notice(Call& call, Mind& mind, PassageRange range) {
  if (const auto embedded = embed_after_write(call, mind, range); !embedded)
    call.task.notice(embedded.error().message);
}

Result<PassageNumber> next_passage(Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  return TRY(kLastPassage.get(mind.store().db)) + 1;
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
