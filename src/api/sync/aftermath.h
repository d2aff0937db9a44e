#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/operation.h"

// What a sync leaves to do beyond the log: vectors, backups, pages and reminders.

namespace keepstone {

/// Joins the owner's edits of a page that were made apart, if this device holds everything. Says
/// how many pages that changed.
[[nodiscard]] Result<std::int64_t> merge_pages(Mind& mind, const PublicKey& own, Task& task);

/// Leaves a mark, so that no crash loses the work.
[[nodiscard]] Result<void> owe_aftermath(const MindFiles& files, bool has_erased);
[[nodiscard]] bool is_aftermath_owed(const MindFiles& files);

/// Does that work for the call's mind, if it is owed. Says whether this device is the merger and
/// has been asked to consolidate.
[[nodiscard]] Result<bool> do_aftermath(Call& call);

/// The same after a command, which leaves consolidation to the owner, with a notice.
[[nodiscard]] Result<void> settle_arrivals(Call& call);

/// For a sync that nobody asked for through an operation.
void audit_sync(Home& home, const std::string& mind, const std::string& with, std::int64_t sent,
                std::int64_t received, std::string_view outcome);

}  // namespace keepstone
