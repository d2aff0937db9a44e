#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harvest/stream.h"

namespace keepstone {

/// The text of one record, not yet parsed. It lasts until the next is asked for.
struct JsonRecord {
  std::string_view text;
  /// Such as "line 3", or "record 7 (line 1)" inside an array.
  std::string place;
  /// The file ended before the record did.
  bool is_cut_short = false;
};

/// Splits JSON of any size into records, holding one at a time: the lines of JSON Lines, the
/// elements of a top-level array, or top-level objects. An object too large to hold, or cut short,
/// gives the elements of its `conversations` or `messages` array.
class JsonRecords {
 public:
  explicit JsonRecords(Stream& text) : text_(&text) {}

  [[nodiscard]] Result<std::optional<JsonRecord>> next();

 private:
  enum class Layout : std::uint8_t { unknown, lines, values, array, wrapped_array, ended };

  [[nodiscard]] Result<std::optional<JsonRecord>> next_line();
  [[nodiscard]] Result<std::optional<JsonRecord>> next_value();
  [[nodiscard]] Result<std::optional<JsonRecord>> next_element();
  [[nodiscard]] Result<bool> enter_wrapped_array();
  [[nodiscard]] Result<JsonRecord> take(std::string place);

  Stream* text_;
  Layout layout_ = Layout::unknown;
  std::int64_t elements_ = 0;
};

/// Whether text that starts this way is meant as JSON.
[[nodiscard]] bool looks_like_json(std::string_view start);

}  // namespace keepstone
