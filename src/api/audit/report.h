#pragma once

#include "api/audit/articles.h"

namespace keepstone {

struct PrintedReport {
  std::string pdf;
  std::int64_t pages = 0;
};

/// `font` is for what Helvetica lacks, and may be empty. A letter that no font has is a notice.
[[nodiscard]] Result<PrintedReport> print_report(const AuditEvidence& evidence,
                                                 const std::vector<Article>& articles,
                                                 const Path& font, Task& task);

}  // namespace keepstone
