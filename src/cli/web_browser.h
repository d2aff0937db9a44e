#pragma once

#include <string>

#include "base/result.h"

namespace keepstone {

/// With the first command in $BROWSER that starts, or else the desktop's own.
[[nodiscard]] Result<void> open_in_browser(const std::string& url);

}  // namespace keepstone
