#include "base/swap_guard.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace keepstone {

SwapGuard::SwapGuard(const Path& database, int operation)
    : folder_(::open(database.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), {}) {
  while (flock(folder_.descriptor(), operation) != 0 && errno == EINTR) {
  }
}

SwapGuard SwapGuard::to_use(const Path& database) { return {database, LOCK_SH}; }
SwapGuard SwapGuard::to_replace(const Path& database) { return {database, LOCK_EX}; }

}  // namespace keepstone
