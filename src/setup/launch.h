#pragma once

#include <optional>

#include "base/files.h"

namespace keepstone {

/// How another program is to start Keepstone. The paths are absolute.
struct Launch {
  Path program;
  Path home;
  std::optional<Path> models;
  /// By `--offline` or the environment. The setting reaches every process by itself.
  bool is_offline = false;
};

}  // namespace keepstone
