#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/audit_chain.h"
#include "access/audit_query.h"
#include "api/audit/inventory.h"
#include "api/home.h"

// What a report is computed from: counts of the audit log and of each mind's events. It has names,
// and no remembered text.

namespace keepstone {

using WordCounts = std::map<std::string, std::int64_t, std::less<>>;

/// Zero if it is not there.
[[nodiscard]] std::int64_t count_in(const WordCounts& counts, std::string_view word);

struct CallerActivity {
  /// By effect, of the calls that succeeded.
  WordCounts done;
  std::int64_t refused = 0;
  Time last = 0;
};

/// Of the period, unless it says otherwise.
struct LogEvidence {
  /// Of the whole log.
  ChainEnds ends;
  std::optional<std::int64_t> first_break;
  std::optional<Time> oldest;
  std::int64_t erased_names = 0;

  std::int64_t entries = 0;
  std::int64_t lost = 0;
  std::int64_t altered_copies = 0;
  std::int64_t proxied_chats = 0;
  /// Empty for the owner.
  std::map<std::string, CallerActivity> callers;
  /// Those that succeeded and were no dry run, such as "token revoke"; and the owner's alone.
  WordCounts commands;
  WordCounts owners_commands;
  WordCounts decisions;
  /// By outcome.
  WordCounts refusals;
  std::vector<AuditEntry> latest_decisions;
};

/// Summed over the minds that could be read.
struct MindEvidence {
  std::vector<std::string> read;
  std::vector<std::string> unreadable;
  /// Those that were made before the log's first entry.
  std::vector<std::string> older_than_log;
  std::vector<std::string> being_scrubbed;

  // As things stand.
  std::int64_t contested = 0;
  std::int64_t flagged = 0;
  std::int64_t model_facts = 0;
  std::int64_t agent_facts = 0;
  std::int64_t summaries = 0;
  std::int64_t assistant_turns = 0;
  std::int64_t cloud_consents = 0;

  // Of the period.
  std::int64_t erasures = 0;
  std::int64_t erased_events = 0;
  /// Named by an erasure, and there all the same.
  std::int64_t surviving_events = 0;
  std::int64_t runs = 0;
  std::int64_t accepted = 0;
  std::int64_t rejected = 0;
  /// By the runs' own records, which outlive erasure.
  Spending spent{.cost = 0};
};

struct AuditEvidence {
  Time made_at = 0;
  Time since = 0;
  std::optional<Time> until;
  std::string owner_name;
  std::int64_t audit_days = 0;
  std::vector<Grant> grants;
  /// To a registered folder that takes the log.
  std::optional<Time> last_backup;
  /// The registered folders that an erasure has not reached yet.
  std::int64_t backups_behind = 0;
  LogEvidence log;
  MindEvidence minds;
  ModelInventory models;
};

/// A mind that cannot be read is part of the evidence, and no failure.
[[nodiscard]] Result<AuditEvidence> gather_evidence(Home& home, Time since,
                                                    std::optional<Time> until, Task& task);

}  // namespace keepstone
