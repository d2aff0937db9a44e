#include "recall/mode.h"

#include "memory/embedding.h"
#include "memory/items.h"

namespace keepstone {

void notice_keywords_only(Task& task, std::string_view cause) {
  task.notice(fmt("Recall is by keyword only, not by meaning. {}", cause));
}

Result<Mode> assess_mode(Store& store, const EmbeddingModel& model, Task& task) {
  const std::int64_t passages = TRY(count_items(store)).passages;
  const Result<ModelFolder> folder = model.inspect();
  if (!folder) {
    notice_keywords_only(task, folder.error().message);
    return Mode::keyword;
  }
  const std::int64_t waiting = TRY(count_unembedded(store, folder->fingerprint));
  if (waiting <= 0) return Mode::hybrid;
  if (waiting == passages) {
    notice_keywords_only(
        task, fmt("Nothing is embedded with {} yet. Run `keepstone embed`.", model.name()));
    return Mode::keyword;
  }
  task.notice(fmt("{} of {} can be found by keyword only, until `keepstone embed` has run.",
                  with_commas(waiting), counted(passages, "passage")));
  return Mode::hybrid;
}

}  // namespace keepstone
