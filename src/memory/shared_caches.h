#pragma once

#include <memory>

#include "memory/fact_sketches.h"
#include "memory/vocabulary.h"

namespace keepstone {

/// What is too slow to make once for each connection. It is empty until it is first used.
struct SharedCaches {
  /// Those of this process's other connections to the file that `db` has open, if there are any.
  /// They go with the last connection. A file that replaces it has its own.
  [[nodiscard]] static std::shared_ptr<SharedCaches> of(const Path& file, const Database& db);

  Vocabulary vocabulary;
  FactSketches sketches;
};

}  // namespace keepstone
