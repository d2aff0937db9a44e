#pragma once

#include "base/json.h"

namespace keepstone {

/// JSON Schemas of a line of a `.jsonl` file, and of `manifest.json`.
[[nodiscard]] Json event_schema();
[[nodiscard]] Json export_manifest_schema();

}  // namespace keepstone
