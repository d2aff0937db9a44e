#pragma once

#include "access/jobs.h"
#include "api/home.h"

namespace keepstone {

[[nodiscard]] std::string pause_notice(Time since);
[[nodiscard]] std::string failure_notice(const JobRecord& job);

/// Tells the owner of a pause, of a sync or unattended work that failed or is overdue, and of
/// callers that ran into their read budgets.
void notice_what_needs_attention(Home& home, Task& task);

}  // namespace keepstone
