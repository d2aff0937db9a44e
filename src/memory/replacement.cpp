#include "memory/replacement.h"

#include "base/swap_guard.h"
#include "memory/side_copies.h"

namespace keepstone {

Result<void> replace_mind_file(const MindFiles& files, const Path& draft) {
  const SwapGuard guard = SwapGuard::to_replace(files.mind());
  for (const char* suffix : {"-wal", "-shm", "-journal"})
    TRY(remove_file(with_suffix(files.mind(), suffix)));
  // This syncs the folder, so that the old WAL can never meet the new file.
  TRY(remove_side_copies(files));
  return rename_durably(draft, files.mind());
}

Result<void> remove_conversion_draft(const MindFiles& files) {
  TRY(remove_with_its_journals(conversion_draft(files)));
  return sync_folder(files.home);
}

}  // namespace keepstone
