#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace keepstone {

/// The unit that both indexes search. Numbered from 1, in the order of arrival, and not reused.
using PassageNumber = std::int64_t;

inline constexpr std::size_t kLongestPassage = 1200;

/// Cuts text into at least one passage of at most `kLongestPassage` bytes, covering all of it.
/// Cuts fall before a heading or at the end of a paragraph where they can, else of a line, a
/// sentence or a word.
[[nodiscard]] std::vector<ByteRange> split_passages(std::string_view text);

struct Scored {
  PassageNumber passage = 0;
  float score = 0;
};

/// Keeps the `count` highest scores, best first. Ties go to the earlier passage.
void keep_best(std::vector<Scored>& scored, std::size_t count);

/// Which passages a search may return.
class PassageFilter {
 public:
  [[nodiscard]] static PassageFilter all() { return PassageFilter(true); }
  [[nodiscard]] static PassageFilter none() { return PassageFilter(false); }

  void admit(PassageNumber first, std::int64_t count);

  [[nodiscard]] bool admits_all() const { return admits_all_; }
  [[nodiscard]] bool admits(PassageNumber passage) const {
    const auto at = static_cast<std::size_t>(passage);
    return admits_all_ || (at / 64 < words_.size() && ((words_[at / 64] >> (at % 64)) & 1) != 0);
  }
  /// `first` and `count` must be multiples of 64.
  [[nodiscard]] bool admits_any(PassageNumber first, std::int64_t count) const;

 private:
  explicit PassageFilter(bool admits_all) : admits_all_(admits_all) {}

  bool admits_all_;
  std::vector<std::uint64_t> words_;
};

}  // namespace keepstone
