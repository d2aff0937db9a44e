#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/places.h"
#include "vault/event_record.h"

// The ids of erased events. They say nothing of what was erased, and so can be kept anywhere.

namespace keepstone {

using ErasedIds = std::set<Id>;

/// One a line, in order.
[[nodiscard]] std::string to_lines(const ErasedIds& ids);
/// Passes over a line that is no id.
[[nodiscard]] ErasedIds erased_ids_in(std::string_view lines);
/// Differs once an id is added.
[[nodiscard]] std::string digest_of(const ErasedIds& ids);

/// What the log's erasure events name. One that is damaged is passed over.
[[nodiscard]] Result<ErasedIds> erased_in_log(Database& db);

/// What this home knows to have been erased from a mind, even one that is gone. Two copies of one
/// mind under two names each have a list.
[[nodiscard]] Result<ErasedIds> known_erasures(const MindFiles& files, const Id& mind);
/// The same under all its names.
[[nodiscard]] Result<ErasedIds> known_erasures(const Path& home, const Id& mind);
/// Adds to one list, and gives the whole. The list is made even if it is empty.
[[nodiscard]] Result<ErasedIds> learn_erasures(const MindFiles& files, const Id& mind,
                                               const ErasedIds& ids);
/// The names under which the mind has a list.
[[nodiscard]] Result<std::vector<std::string>> names_with_erasures(const Path& home,
                                                                   const Id& mind);

/// Applies erasures to a copy that was made without them. Show it events in the order of the log.
class Eraser {
 public:
  explicit Eraser(ErasedIds ids) : ids_(std::move(ids)) {}

  /// Whether an event that still has its body must lose it: because it is named, or derives from
  /// one that is, or is a later version of one that this copy still had.
  [[nodiscard]] bool takes(const Envelope& envelope);

  /// Those given, and all that went along.
  [[nodiscard]] const ErasedIds& ids() const { return ids_; }

 private:
  ErasedIds ids_;
  std::set<Origin> origins_;
};

/// Where a home keeps its register of backups, its lists of erasures and its drafts of minds.
[[nodiscard]] inline Path vault_folder(const Path& home) { return home / "vault"; }

}  // namespace keepstone
