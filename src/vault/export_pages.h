#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "memory/item.h"
#include "memory/mind.h"
#include "vault/export_folder.h"

// The part of an export that is for people to read. A restore needs none of it.

namespace keepstone {

/// Adds an item to the page of its conversation, or to the list beside the file at `place`.
[[nodiscard]] Result<void> add_to_pages(ExportFolder& folder, const std::string& place,
                                        const Item& item);

/// The same for an event that is no item, if a person would want to read of it.
[[nodiscard]] Result<void> add_to_pages(ExportFolder& folder, const std::string& place,
                                        const Event& event);

struct ExportSummary {
  std::string name;
  Id mind;
  std::string_view scope;
  Time made_at = 0;
  bool is_whole = true;
  /// Indexed by `Privacy`.
  std::array<std::int64_t, kPrivacyNames.size()> items{};
};

/// The README, the charter, the privacy classes and the schemas.
[[nodiscard]] Result<void> add_front_pages(ExportFolder& folder, const ExportSummary& summary);

}  // namespace keepstone
