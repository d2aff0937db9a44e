#include "vault/trial_restore.h"

#include "base/text.h"
#include "recall/recall.h"
#include "vault/backup.h"
#include "vault/restore.h"

namespace keepstone {
namespace {

constexpr std::size_t kTrialQuestions = 20;
constexpr std::size_t kTrialQuestionBytes = 120;

/// What a mind says, in a form that two copies of it share.
struct Testimony {
  Position events = 0;
  UseCounts uses;
  std::string standings;
  std::vector<std::vector<Id>> answers;
};

Result<Testimony> hear(Mind& mind, Time now, Task& task) {
  Store& store = mind.store();
  Testimony heard;
  std::vector<std::string> questions;
  {
    const Transaction snapshot = TRY(mind.read());
    const Items items(store, Scope::everything());
    const std::vector<ItemRow> rows = TRY(items.list({}));
    for (const ItemRow& row : rows) {
      heard.standings +=
          fmt("{} {} {} {} {}\n", row.position, std::to_underlying(row.status),
              row.valid_to.value_or(0), std::to_underlying(row.privacy), row.is_flagged);
    }
    const std::size_t count = std::min(kTrialQuestions, rows.size());
    for (std::size_t i = 0; i < count; ++i) {
      const Item item = TRY(items.load(rows[i * rows.size() / count]));
      questions.push_back(well_formed(item.text().substr(0, kTrialQuestionBytes)));
    }
  }
  for (const std::string& question : questions) {
    Task quiet{.cancel = task.cancel};
    const Result<Inquiry> inquiry = inquire(mind, question, now, nullptr, quiet);
    // An item may have no words to ask by.
    if (!inquiry) continue;
    std::vector<Id>& ids = heard.answers.emplace_back();
    for (const Hit& hit : TRY(recall(mind, Scope::everything(), *inquiry, {}, quiet)).hits)
      ids.push_back(hit.item.id());
  }
  heard.events = TRY(store.log.last());
  heard.uses = TRY(read_uses(store.db));
  return heard;
}

}  // namespace

Result<std::int64_t> try_restoring(Mind& mind, const BackupFolder& folder, Task& task) {
  const Effects& effects = mind.effects();
  const MindIdentity& identity = mind.store().identity;
  const Time now = effects.now();
  // First, to leave others the least time to change the mind in.
  const Testimony original = TRY(hear(mind, now, task));

  const Shelf shelf(folder.shelf_for(identity.id, mind.files().name), folder.key_for(identity));
  const std::optional<StoredMind> stored = TRY(stored_on(shelf, task));
  if (!stored) return fail(Errc::corrupt, "{} holds no backup.", shelf.path().string());
  const Assembled draft = TRY(assemble(*stored, mind.files(), effects.random<32>(), effects, task));
  if (original.events != stored->events || original.uses != stored->uses || draft.erased > 0)
    return 0;

  Task quiet{.cancel = task.cancel};
  Mind copy = TRY(Mind::open_with(draft.assembly.key(), draft.assembly.files(), effects, quiet));
  const Testimony restored = TRY(hear(copy, now, task));
  if (restored.standings != original.standings || restored.answers != original.answers) {
    return fail(Errc::corrupt,
                "The backup is whole, but answers otherwise than the mind, whose indexes may be "
                "damaged. Run `keepstone rebuild`, then back up again.");
  }
  return std::ssize(original.answers);
}

}  // namespace keepstone
