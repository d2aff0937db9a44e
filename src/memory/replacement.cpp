#include "memory/replacement.h"

#include "base/swap_guard.h"
#include "memory/spare.h"

namespace keepstone {

Result<void> replace_mind_file(const MindFiles& files, const Path& draft) {
  const SwapGuard guard = SwapGuard::to_replace(files.mind());
  for (const char* suffix : {"-wal", "-shm", "-journal"})
    TRY(remove_file(with_suffix(files.mind(), suffix)));
  // This syncs the folder, so that the old WAL can never meet the new file.
  TRY(Spare(files.spare(), {}, {}).remove());
  return rename_durably(draft, files.mind());
}

}  // namespace keepstone
