#pragma once

#include <memory>
#include <string>
#include <vector>

#include "memory/mind.h"

// Of a mind's devices, only the merger consolidates and changes the assistant's identity. What it
// writes as such is stamped with its lease's epoch.

namespace keepstone {

/// The extensions for what `own` writes as the merger. Nothing if it is not. Within a transaction.
[[nodiscard]] std::optional<Fields> merger_stamp(const Roster& roster, const PublicKey& own);

/// Stamps all that the mind records, for as long as it lives.
class MergerRole {
 public:
  /// If another device is the merger, it asks that one to consolidate, says so in a notice, and
  /// gives nothing.
  [[nodiscard]] static Result<std::optional<MergerRole>> take_or_submit(Mind& mind, Task& task);

  /// Closes the requests that were open when the role was taken.
  [[nodiscard]] Result<void> answer_submissions(Task& task) const;

 private:
  MergerRole(Mind& mind, Fields stamp, std::vector<Id> submissions)
      : mind_(&mind),
        stamping_(mind.stamp(std::move(stamp))),
        submissions_(std::move(submissions)) {}

  Mind* mind_;
  std::shared_ptr<void> stamping_;
  std::vector<Id> submissions_;
};

/// The requests that no consolidation has answered yet. Within a transaction.
[[nodiscard]] Result<std::vector<Id>> open_submissions(Store& store);

/// The facts and changes of identity that a device wrote after it had lost the lease, and that the
/// owner has neither accepted nor dismissed, less the facts that stand anyway. Oldest first, within
/// a transaction.
[[nodiscard]] Result<std::vector<Event>> stale_proposals(Store& store);

}  // namespace keepstone
