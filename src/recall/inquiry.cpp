#include "recall/inquiry.h"

namespace keepstone {
namespace {

Result<void> check(std::string_view text) {
  if (trim(text).empty()) {
    return fail(Errc::invalid_input, "The query is empty. To browse, use `keepstone list`.");
  }
  if (text.size() > kLongestQuery) {
    return fail(Errc::invalid_input, "A query may be up to {}. Ask with fewer words.",
                format_size(kLongestQuery));
  }
  return {};
}

Result<Meaning> meaning_of(std::string_view topic, EmbeddingModel& model, const Task& task) {
  const Embedder* embedder = TRY(model.load(task));
  return Meaning{embedder->fingerprint(),
                 TRY(embedder->embed_query(topic).transform_error(
                     [&](const Error& cause) { return model.unusable(cause); })),
                 embedder};
}

}  // namespace

std::string abridged(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  return fmt("{} … {}", text.substr(0, character_start(text, most / 3)),
             text.substr(character_start(text, text.size() - (2 * most / 3))));
}

Result<Inquiry> inquire(Mind& mind, std::string_view text, Time now, EmbeddingModel* model,
                        Task& task, std::size_t most_embedded) {
  TRY(check(text));
  Inquiry inquiry;
  bool has_vectors = false;
  {
    const Transaction snapshot = TRY(mind.read());
    inquiry.query = TRY(understand(mind.store(), text, now));
    has_vectors = !TRY(mind.store().vectors.is_empty());
  }
  if (model == nullptr) return inquiry;
  if (has_vectors) {
    Result<Meaning> meaning =
        meaning_of(abridged(inquiry.query.topic, most_embedded), *model, task);
    TRY(task.keep_going());
    if (!meaning) {
      notice_keywords_only(task, meaning.error().message);
      return inquiry;
    }
    inquiry.meaning = std::move(*meaning);
  }
  const Transaction snapshot = TRY(mind.read());
  inquiry.mode = TRY(assess_mode(mind.store(), *model, task));
  return inquiry;
}

}  // namespace keepstone
