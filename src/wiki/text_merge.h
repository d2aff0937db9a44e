#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace keepstone {

/// `ancestor` with the changes of every side. What any side deleted is gone, and what any side
/// wrote is there: once if several wrote it in one place, and otherwise in the order of `sides`.
[[nodiscard]] std::string merge_texts(std::string_view ancestor,
                                      const std::vector<std::string_view>& sides);

}  // namespace keepstone
