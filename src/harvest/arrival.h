#pragma once

#include <cstdint>
#include <optional>

#include "harvest/ledger.h"
#include "harvest/origins.h"

namespace keepstone {

/// What a record is to the mind.
struct Arrival {
  enum class Is : std::uint8_t { novel, known, newer_version, forgotten };

  Is is = Is::novel;
  /// The origin that it has, or is to have.
  Origin origin{};
  Earlier earlier;
};

/// A message or a tool's run is known by its origin. It is a newer version if its text has grown,
/// as a reply does that was exported while it was being written.
[[nodiscard]] Result<Arrival> judge_turn(const Ledger& ledger, const Origin& origin,
                                         const Body& body);

/// A document is known by its place, and failing that by its content. Changed in its place, or
/// moved from a place that is now empty, it is a newer version. A copy is known.
[[nodiscard]] Result<Arrival> judge_document(const Ledger& ledger, const DocumentNames& names,
                                             bool is_live);

}  // namespace keepstone
