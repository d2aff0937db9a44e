#pragma once

#include "api/audit/articles.h"
#include "base/json.h"
#include "consolidate/model_calls.h"

namespace keepstone {

[[nodiscard]] Json to_json(const AuditEntry& entry);
/// Its input and output are null unless `scope` may read them.
[[nodiscard]] Json to_json(const CallRecord& record, std::string_view mind, Scope scope);
[[nodiscard]] Json to_json(const InventoriedModel& model);
/// One entry for each point.
[[nodiscard]] Json to_json(const std::vector<Article>& articles);

}  // namespace keepstone
