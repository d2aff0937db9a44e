#pragma once

#include <string>
#include <string_view>

#include "log/event_log.h"

namespace keepstone {

inline constexpr std::int64_t kExportFormat = 1;
inline constexpr std::string_view kExportManifest = "manifest.json";
inline constexpr std::string_view kExportSignature = "manifest.sig";
inline constexpr std::string_view kExportUses = "runtime/uses.json";

/// The file of an export that holds this event, from its root and without ".jsonl".
[[nodiscard]] std::string place_in_export(const Event& event);

/// Without a byte order mark, carriage returns at the ends of lines, or blank lines at the end: as
/// it was before an editor or a version control system saved it.
[[nodiscard]] std::string as_exported(std::string text);

}  // namespace keepstone
