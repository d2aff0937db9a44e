#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assistant/records.h"

// The record of what the owner and the assistant have between them.

namespace keepstone {

enum class BondKind : std::uint8_t { commitment, milestone, phrase, correction, repair };

/// Indexed by `BondKind`. They are stored.
inline constexpr std::array<std::string_view, 5> kBondKindNames = {
    "commitment", "milestone", "phrase", "correction", "repair"};

struct Bond {
  BondKind kind = BondKind::commitment;
  std::string text;
  std::optional<Time> due;
  /// A commitment of the assistant's, which is kept by delivering it.
  bool is_reminder = false;
  /// The rest is set once it is read back.
  bool is_open = false;
  Id id;
  Time at = 0;
};

/// Within a write. It is forgotten with any of `sources`.
[[nodiscard]] Result<Id> record_bond(Recorder& recorder, const Bond& bond,
                                     std::span<const Id> sources = {});

/// Oldest first, and within a transaction. The second has the soonest due first.
[[nodiscard]] Result<std::vector<Bond>> read_bonds(Store& store, Scope scope);
[[nodiscard]] Result<std::vector<Bond>> open_commitments(Store& store, Scope scope);
[[nodiscard]] Result<std::vector<Bond>> shared_phrases(Store& store, Scope scope);

/// Those of the open commitments whose reminder is still to come, soonest first.
[[nodiscard]] Result<std::vector<Bond>> awaited_reminders(Store& store);

/// Says in the conversation what has fallen due, ten at most, and gives those. However many
/// processes try, each is said once.
[[nodiscard]] Result<std::vector<Bond>> deliver_reminders(Mind& mind, Task& task);

}  // namespace keepstone
