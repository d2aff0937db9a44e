#include "memory/side_copies.h"

#include "memory/spare.h"
#include "memory/upgrade.h"

namespace keepstone {

Result<void> remove_with_its_journals(const Path& database) {
  for (const char* suffix : {"-journal", "-wal", "-shm", ""})
    TRY(remove_file(with_suffix(database, suffix)));
  return {};
}

Result<void> remove_side_copies(const MindFiles& files) {
  TRY(remove_copy_before_upgrade(files));
  TRY(Spare::remove(files.spare()));
  return sync_folder(files.home);
}

}  // namespace keepstone
