#pragma once

#include "base/files.h"

namespace keepstone {

/// Keeps the replacing of a database's file apart from the opening and closing of connections.
/// SQLite finds and deletes a WAL by name, so a connection that straddled a swap would join the old
/// file to the new one's WAL, or delete that. It is a flock(2) on the folder, and guards nothing
/// where that cannot be had.
class SwapGuard {
 public:
  /// Hold it from opening until after the first read, and while closing.
  [[nodiscard]] static SwapGuard to_use(const Path& database);
  /// Open and close no database in that folder meanwhile.
  [[nodiscard]] static SwapGuard to_replace(const Path& database);

 private:
  SwapGuard(const Path& database, int operation);

  File folder_;
};

}  // namespace keepstone
