#pragma once

#include <string>
#include <string_view>

#include "cli/terminal.h"

namespace keepstone {

/// Shows an answer as it is written, painted, with lines broken between words.
class ChatText {
 public:
  explicit ChatText(const Terminal& out) : out_(&out) {}

  /// `piece` is whole characters.
  void write(std::string_view piece);
  /// Shows what is left, and ends the line.
  void finish();

 private:
  void show_word();

  const Terminal* out_;
  /// Held until it is known to fit the line, with the spaces before it.
  std::string word_;
  std::size_t column_ = 0;
};

}  // namespace keepstone
