#pragma once

#include <cstddef>
#include <iterator>
#include <ranges>
#include <utility>
#include <vector>

#include "base/result.h"

namespace keepstone {

/// `all` in runs of `size`, of which the last may be shorter. They point into `all`. It stands in
/// for `std::views::chunk`, which libc++ lacks.
template <std::ranges::forward_range Range>
  requires std::ranges::borrowed_range<Range>
[[nodiscard]] auto chunks_of(Range&& all, std::size_t size) {
  invariant(size > 0);
  const std::ranges::subrange whole(std::forward<Range>(all));
  std::vector<std::ranges::subrange<std::ranges::iterator_t<Range>>> chunks;
  for (auto at = whole.begin(); at != whole.end(); at = chunks.back().end())
    chunks.emplace_back(at, std::ranges::next(at, static_cast<std::ptrdiff_t>(size), whole.end()));
  return chunks;
}

}  // namespace keepstone
