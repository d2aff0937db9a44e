#pragma once

#include "api/audit/articles.h"

// The rule for each point of a report. docs/audit.md lists what makes each a gap.

namespace keepstone {

[[nodiscard]] ArticlePoint point_on_logging(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_coverage(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_chain(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_model_calls(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_gate(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_monitoring(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_overrides(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_stopping(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_retention(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_span(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_backups(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_grants(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_remote_models(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_marks(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_copied_text(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_erasures(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_completion(const AuditEvidence& evidence);
[[nodiscard]] ArticlePoint point_on_names(const AuditEvidence& evidence);

/// "1 entry", "2 entries".
[[nodiscard]] std::string counted_entries(std::int64_t count);
/// The first few, and how many more.
[[nodiscard]] std::string some_of(const std::vector<std::string>& names);

}  // namespace keepstone
