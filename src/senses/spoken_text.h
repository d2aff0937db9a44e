#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// Turns an answer into what is said aloud, with no ids, addresses, code blocks or Markdown.
/// The result does not depend on how the answer is cut into pieces.
class SpokenText {
 public:
  /// The sentences that this piece completes, each ending with a newline.
  [[nodiscard]] std::string add(std::string_view piece);
  [[nodiscard]] std::string finish() { return add("\n"); }

 private:
  [[nodiscard]] std::string take_sentence();

  std::string sentence_;
  bool is_in_code_ = false;
};

}  // namespace keepstone
