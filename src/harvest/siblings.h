#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harvest/origins.h"
#include "memory/mind.h"

namespace keepstone {

/// The other minds of a home. When a binding or a grant changes where a file goes, what one of them
/// has stored, restricted or forgotten must not be stored afresh.
class Siblings {
 public:
  /// Leaves out any that cannot be opened.
  [[nodiscard]] static Siblings open(const std::vector<MindFiles>& minds, const Effects& effects);

  void begin_file();
  /// Call it once for each record, in the file's order.
  [[nodiscard]] Result<bool> know(std::string_view source, const Record& record);

 private:
  struct Sibling {
    Mind mind;
    std::optional<Origins> origins;
  };

  std::vector<Sibling> siblings_;
};

}  // namespace keepstone
