#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "access/audit.h"

// Reading the audit, and what its entries mean.

namespace keepstone {

/// What people call the caller that has no name.
inline constexpr std::string_view kOwnersLabel = "owner";

struct AuditEntry {
  std::int64_t number = 0;
  /// With its names.
  Access access;
  /// Of the caller. Empty for the owner, and for the callers that have no name.
  std::string pseudonym;
};

struct AuditFilter {
  /// A name, a pseudonym or `kOwnersLabel`. Empty for anybody.
  std::string who;
  Time since = 0;
  Time until = INT64_MAX;
};

/// Newest first, for as long as `visit` returns true. Within a transaction.
[[nodiscard]] Result<void> scan_audit(Database& db, const AuditFilter& filter,
                                      const std::function<bool(AuditEntry)>& visit);

/// What the call set out to do: "read", "write", "erase", or "manage" for rights and settings.
[[nodiscard]] std::string_view effect_of(const Access& access);

/// "approved" or "withdrawn" by the owner, "declined" at a question, "unconfirmed" for want of
/// --yes, or "refused" by a rule. Empty for a call that decided nothing.
[[nodiscard]] std::string_view decision_of(const Access& access);

/// "token create", or "recall".
[[nodiscard]] std::string command_of(const Access& access);

}  // namespace keepstone
