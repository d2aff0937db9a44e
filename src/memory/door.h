#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "log/event.h"

namespace keepstone {

/// What the scan at the door has done.
struct DoorCounts {
  std::int64_t masked = 0;
  std::int64_t flagged = 0;
};

/// Every item passes this before it is stored, whichever way it came in. Secrets are masked unless
/// `keep_secrets`. Text that tries to take over a model is kept as it is, and flagged.
[[nodiscard]] DoorCounts scan_at_the_door(Body& body, bool keep_secrets);

/// Replaces API keys, private keys, tokens and passwords in settings by "[masked secret]", and
/// says how many.
std::int64_t mask_secrets(std::string& text);

/// Whether the text addresses a model behind its owner's back. It goes by wording, in English with
/// a little German, French, Spanish and Chinese, so it lowers the risk and does not remove it.
[[nodiscard]] bool tries_to_hijack(std::string_view text);

}  // namespace keepstone
