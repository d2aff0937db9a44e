#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace keepstone {

/// Passes an answer on as a model writes it: in whole characters, and without the white space or
/// the <think> block that it may open with.
class AnswerStream {
 public:
  explicit AnswerStream(std::function<bool(std::string_view)> on_text)
      : on_text_(std::move(on_text)) {}

  /// `bytes` may end anywhere. False once the reader wants no more.
  bool write(std::string_view bytes);
  /// Passes on what was held back in case it began a tag. Half a character is dropped.
  void close();

  /// All that was passed on.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }

 private:
  enum class Part : std::uint8_t { opening, thought, answer };

  void skip_opening();
  void pass_on_whole_characters();

  std::function<bool(std::string_view)> on_text_;
  Part part_ = Part::opening;
  std::string held_;
  std::string text_;
  bool is_stopped_ = false;
};

}  // namespace keepstone
