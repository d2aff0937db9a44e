#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "log/event_log.h"

// An event as one line of JSON: the form in which exports and backups hold it.

namespace keepstone {

/// All that the log holds of one event.
struct EventRecord {
  Event event;
  /// Zero once it is erased.
  Salt salt{};
  /// The signed note of the checkpoint that ends at this event, if there is one.
  std::string checkpoint;
  /// The event before it in its writer's log, if it is on a branch that forked.
  std::optional<Id> follows;
  /// Its body is absent because only other devices hold it.
  bool is_withheld = false;

  void erase_body();
};

/// Fails with `corrupt`, naming the event, unless it is as it was written. Within a transaction.
[[nodiscard]] Result<EventRecord> read_record(Database& db, Position position);

/// Its canonical bytes can be made again from this, so every hash and proof still holds.
[[nodiscard]] Json to_json(const EventRecord& record);

/// Nothing if the line is no record, or its body does not match its commitment.
[[nodiscard]] std::optional<EventRecord> parse_record(std::string_view line);

/// Indexed by `RefType`, from 1.
inline constexpr auto kRefTypeNames =
    std::to_array<std::string_view>({"derived_from", "also_supported_by", "supersedes", "contests",
                                     "links", "erases", "readmitted_by", "precedes", "restates",
                                     "compacts", "read", "shows", "strikes", "moved_from"});
inline constexpr auto kInterpretationNames =
    std::to_array<std::string_view>({"observed", "inferred", "user_confirmed"});

/// How often each item was opened, which ranking takes into account.
using UseCounts = std::vector<std::pair<Position, std::int64_t>>;

[[nodiscard]] Result<UseCounts> read_uses(Database& db);

}  // namespace keepstone
