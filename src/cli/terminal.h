#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace keepstone {

enum class Tone : std::uint8_t { plain, strong, faint, id, match, good, warning, bad };

/// Standard output or standard error, as a person sees it.
class Terminal {
 public:
  /// `color` is auto, always or never. Auto needs a terminal, and heeds NO_COLOR.
  Terminal(std::FILE* stream, std::string_view color);

  /// Remembered text can hold escape codes that would take over a terminal, so all text for people
  /// passes through here, which shows control characters as symbols.
  [[nodiscard]] std::string paint(std::string_view text, Tone tone = Tone::plain) const;

  /// Writes text that is painted already, and flushes. False if it could not.
  bool write(std::string_view painted) const;  // NOLINT(modernize-use-nodiscard)

  /// These paint and write a paragraph that starts with "Note:" or "Error:".
  void note(std::string_view notice) const;
  void complain(std::string_view message) const;

  [[nodiscard]] bool is_interactive() const { return is_interactive_; }
  [[nodiscard]] bool has_color() const { return has_color_; }
  /// In columns. Zero when it is not a terminal.
  [[nodiscard]] std::size_t width() const { return width_; }

 private:
  std::FILE* stream_;
  bool is_interactive_;
  bool has_color_;
  std::size_t width_ = 0;
};

/// How wide painted text is on the screen.
[[nodiscard]] std::size_t columns_of(std::string_view painted);

/// Breaks painted text between words to fit `width` columns, with `indent` spaces before each
/// line. A width of zero breaks nothing. Ends with a newline.
[[nodiscard]] std::string wrap(std::string_view painted, std::size_t indent, std::size_t width);

}  // namespace keepstone
