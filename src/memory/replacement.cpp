#include "memory/replacement.h"

#include "base/swap_guard.h"
#include "memory/spare.h"
#include "memory/upgrade.h"

namespace keepstone {

Result<void> replace_mind_file(const MindFiles& files, const Path& draft) {
  const SwapGuard guard = SwapGuard::to_replace(files.mind());
  for (const char* suffix : {"-wal", "-shm", "-journal"})
    TRY(remove_file(with_suffix(files.mind(), suffix)));
  TRY(remove_copy_before_upgrade(files));
  // This syncs the folder, so that the old WAL can never meet the new file.
  TRY(Spare(files.spare(), {}, {}).remove());
  return rename_durably(draft, files.mind());
}

Result<void> remove_conversion_draft(const MindFiles& files) {
  // The draft goes last, since it is what says that there is anything to remove.
  for (const char* suffix : {"-journal", "-wal", "-shm", ""})
    TRY(remove_file(with_suffix(conversion_draft(files), suffix)));
  return sync_folder(files.home);
}

}  // namespace keepstone
