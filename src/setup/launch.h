#pragma once

#include <optional>

#include "base/files.h"

namespace keepstone {

/// How another program is to start Keepstone. The paths are absolute.
struct Launch {
  Path program;
  Path home;
  std::optional<Path> models;
};

}  // namespace keepstone
