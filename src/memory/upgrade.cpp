#include "memory/upgrade.h"

#include "log/format.h"
#include "memory/file_copy.h"
#include "memory/side_copies.h"

namespace keepstone {
namespace {

Path unfinished_copy(const MindFiles& files) { return with_suffix(files.before_upgrade(), ".new"); }

Result<void> copy_before_upgrade(Database& db, const MindFiles& files, const StorageKey& key,
                                 const Effects& effects, Task& task) {
  TRY(remove_copy_before_upgrade(files));
  // An earlier attempt's journal must never meet the new copy.
  TRY(sync_folder(files.home));
  TRY(copy_mind_file(db, unfinished_copy(files), key, effects, task));
  return rename_durably(unfinished_copy(files), files.before_upgrade());
}

}  // namespace

Result<void> upgrade_if_old(Database& db, const MindFiles& files, const StorageKey& key,
                            const Effects& effects, Task& task) {
  if (TRY(format_of(db)) >= current_format()) return {};
  const FileLock lock = TRY(FileLock::acquire(files.lock()));
  // Another process may have upgraded it while this one waited.
  const std::int64_t format = TRY(format_of(db));
  if (format >= current_format()) return {};
  if (const auto copied = copy_before_upgrade(db, files, key, effects, task); !copied) {
    std::ignore = remove_with_its_journals(unfinished_copy(files));
    return std::unexpected(copied.error().during(
        "The mind has an older format, and is upgraded only once a copy of it is safe"));
  }
  TRY(migrate(db, migrations()));
  task.notice(
      fmt("The mind was upgraded from format {} to {}. {} is a copy from before, which you may "
          "delete. The next erasure or change of key deletes it.",
          format, current_format(), files.before_upgrade().string()));
  return {};
}

Result<void> remove_copy_before_upgrade(const MindFiles& files) {
  TRY(remove_with_its_journals(unfinished_copy(files)));
  return remove_with_its_journals(files.before_upgrade());
}

}  // namespace keepstone
