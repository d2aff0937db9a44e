#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text.h"

struct KsRegex;

namespace keepstone {

/// A pattern of our own, run by Rust's regex crate in time linear in the text. It works on bytes,
/// so \w and \b are ASCII unless the pattern says (?u). Safe to share between threads.
class Regex {
 public:
  explicit Regex(std::string_view pattern);

  /// The first match. Where a capturing group took part, only that group's range.
  [[nodiscard]] std::optional<ByteRange> find(std::string_view text) const;
  /// Every match, with none overlapping.
  [[nodiscard]] std::vector<ByteRange> find_all(std::string_view text) const;

 private:
  std::shared_ptr<KsRegex> regex_;
};

}  // namespace keepstone
