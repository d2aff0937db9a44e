#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/registry.h"

namespace keepstone {

/// Work that runs unattended, so that its failures have to be kept for somebody to see.
struct JobRecord {
  std::string name;
  /// Absent for work that has no schedule.
  std::optional<Time> every;
  Time scheduled_at = 0;
  std::optional<Time> done_at;
  /// Of the last run. Empty if that went well.
  std::string fault;

  /// Whether it has missed two turns.
  [[nodiscard]] bool is_overdue(Time now) const {
    return every && now - std::max(scheduled_at, done_at.value_or(0)) > 2 * *every;
  }
};

[[nodiscard]] Result<std::vector<JobRecord>> list_jobs(Registry& registry);
/// With no interval, it drops the job and its record.
[[nodiscard]] Result<void> schedule_job(Registry& registry, std::string_view name,
                                        std::optional<Time> every);
/// `fault` is empty for a success.
[[nodiscard]] Result<void> note_run(Registry& registry, std::string_view name,
                                    std::string_view fault);

}  // namespace keepstone
