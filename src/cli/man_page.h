#pragma once

#include <string>

namespace keepstone {

/// keepstone(1), as roff: the help of every command on one page.
[[nodiscard]] std::string man_page();

}  // namespace keepstone
