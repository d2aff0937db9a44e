#pragma once

#include "api/home.h"

namespace keepstone {

/// Tells the owner of a pause, of unattended work that failed or is overdue, and of callers that
/// ran into their read budgets.
void notice_what_needs_attention(Home& home, Task& task);

}  // namespace keepstone
