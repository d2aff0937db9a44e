#pragma once

#include <string>
#include <utility>
#include <vector>

#include "http/message.h"

namespace keepstone {

/// The web app's files, by path. They hold nothing remembered, so anybody may have them.
[[nodiscard]] std::vector<std::pair<std::string, HttpReply>> app_pages();

}  // namespace keepstone
