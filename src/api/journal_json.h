#pragma once

#include "base/json.h"
#include "consolidate/journal.h"

namespace keepstone {

[[nodiscard]] Json to_json(const Spending& spending);
[[nodiscard]] Json to_json(const RunRecord& run);
[[nodiscard]] Json to_json(const Rejection& rejection);

}  // namespace keepstone
