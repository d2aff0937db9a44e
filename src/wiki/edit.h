#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "memory/door.h"
#include "memory/mind.h"

namespace keepstone {

struct PageEdit {
  /// A name that no page has starts one of the owner's own.
  std::string name;
  /// The page as the owner wants it. With neither the page's title nor any citation, it is added to
  /// a generated page's notes.
  std::string text;
  /// The version that the owner started from. If there is a newer one, nothing is changed.
  std::optional<std::int64_t> version;
  std::string owner_name;
  bool keep_secrets = false;
  /// Without it, restricted notes are not replaced by somebody who has not seen them.
  bool with_restricted = false;
};

struct PageEdited {
  std::string name;
  std::int64_t struck = 0;
  /// Sentences that had been struck, and are back.
  std::int64_t restored = 0;
  std::int64_t corrected = 0;
  bool has_new_notes = false;
  DoorCounts door;
};

/// Fails with `invalid_input`, naming the line, before it changes anything.
[[nodiscard]] Result<PageEdited> edit_page(Mind& mind, const PageEdit& edit, Task& task);

}  // namespace keepstone
