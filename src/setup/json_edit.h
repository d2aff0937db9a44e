#pragma once

#include <string>

#include "setup/outline.h"

namespace keepstone {

/// A JSON text, edited in its own layout and parsed again after each edit. Values are named by
/// their index in the outline, and new ones are given as JSON on one line.
class JsonText {
 public:
  /// A text with no value gains an empty object.
  [[nodiscard]] static Result<JsonText> parse(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Outline& outline() const { return outline_; }

  /// Creates the objects above the value.
  [[nodiscard]] Result<void> set(const KeyPath& path, std::string_view json);
  [[nodiscard]] Result<void> replace(std::size_t index, std::string_view json);
  /// For an object, `json` starts with the key.
  [[nodiscard]] Result<void> append(std::size_t container, std::string_view json);
  /// The outermost value short of the root that holds nothing, not even a comment, but this one.
  [[nodiscard]] std::size_t with_wrappers(std::size_t index) const;
  [[nodiscard]] Result<void> remove(std::size_t index);

 private:
  [[nodiscard]] bool is_spread_over_lines(std::size_t container) const;
  [[nodiscard]] std::string indentation_step() const;
  [[nodiscard]] std::string laid_out(std::string_view json, std::size_t container,
                                     std::string indentation) const;
  [[nodiscard]] Result<void> parse_again();

  std::string text_;
  Outline outline_;
};

}  // namespace keepstone
