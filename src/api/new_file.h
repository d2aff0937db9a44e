#pragma once

#include <string_view>

#include "base/files.h"

namespace keepstone {

/// Fails if there is such a file already. A failure leaves no part of the new one behind.
[[nodiscard]] Result<void> write_new_file(const Path& path, std::string_view content);

}  // namespace keepstone
