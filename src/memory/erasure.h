#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "memory/mind.h"
#include "memory/selection.h"

namespace keepstone {

/// Why events are erased: the text is to go, or it lives on in a copy.
enum class Loss : std::uint8_t { forgotten, moved };

struct ErasureRequest {
  /// If an item that its scope does not see would go along, none goes.
  Selection selection;
  /// How many items the owner was shown. If another number would go, none does.
  std::optional<std::int64_t> expected;
  /// If anything would go but the facts and procedures that this agent stored, nothing does.
  std::optional<std::string> only_by;
  /// Whether a fact takes its repeats and confirmations along.
  bool with_same_facts = false;
  /// The `plan` of the preview that the owner was shown. If anything else would go, nothing does.
  std::optional<std::string> expected_plan;
  Loss loss = Loss::forgotten;
};

struct Receipt {
  /// The items asked for, then those derived from them.
  std::vector<Id> items;
  /// How many of them are of each `Kind`.
  std::array<std::int64_t, kKindNames.size()> of_kind{};
  /// Those of them that can be shown, in the same order.
  std::vector<Position> listed;
  std::int64_t derived = 0;
  /// Ids asked for that had been forgotten before.
  std::int64_t already_erased = 0;
  /// A title goes when it shares a word with an erased message, or its conversation is left empty.
  std::vector<Id> titles;
  /// Rejected claims, summaries, versions of pages, changes of entities and other devices' copies
  /// that go along.
  std::int64_t records = 0;
  /// Of the facts asked for: the sources that stay, and the facts that stay replaced.
  std::vector<Id> sources_left;
  std::vector<Id> left_replaced;
  /// The minds to which something that comes from these was promoted or moved.
  std::set<std::string> other_minds;
  /// Imported files that still exist, and that Keepstone never changes.
  std::vector<std::string> source_files;
  /// What is not finished, and why.
  std::vector<std::string> pending;

  /// A digest of which items and titles go.
  [[nodiscard]] std::string plan() const;
};

/// What `forget` would erase. Fails with `not_found` for an id that names nothing.
[[nodiscard]] Result<Receipt> preview_erasure(Mind& mind, const ErasureRequest& request,
                                              Task& task);

/// Within a write that removes bodies: sees to it that no file keeps them, even after a crash.
[[nodiscard]] Result<void> prepare_to_lose_text(Mind& mind);
/// In as many events as the refs need.
[[nodiscard]] Result<void> record_erasure(Recorder& recorder, std::span<const Ref> erased,
                                          Loss loss);

/// Whether it is erased, and not just for having been moved. Within a transaction.
[[nodiscard]] Result<bool> is_forgotten(Store& store, Position position);

/// Commits an erasure event, which takes the bodies, terms and vectors with it, then scrubs the
/// files. With nothing pending, no file in the home holds the text in any form.
[[nodiscard]] Result<Receipt> forget(Mind& mind, const ErasureRequest& request, Task& task);

}  // namespace keepstone
