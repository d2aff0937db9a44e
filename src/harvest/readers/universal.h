#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "harvest/reading.h"

// What the JSON and CSV forms of the universal format share.

namespace keepstone {

inline constexpr Format kUniversal{"universal"};

enum class Column : std::uint8_t {
  text,
  role,
  speaker,
  timestamp,
  date,
  time,
  id,
  conversation,
  title
};
inline constexpr std::size_t kColumnCount = 9;

struct ColumnMatch {
  Column column;
  /// Lower is a surer spelling, and wins when a record has two.
  std::size_t rank;
};

/// What a field's name means, whatever its case, spaces and punctuation.
[[nodiscard]] std::optional<ColumnMatch> column_named(std::string_view name);

/// "user", "assistant", "machine", or empty for what may be a name.
[[nodiscard]] std::string_view role_named(std::string_view value);

/// One record's values. Empty where it has none.
class UniversalRow {
 public:
  void offer(const ColumnMatch& match, std::string value);

  [[nodiscard]] const std::string& operator[](Column column) const {
    return values_[std::to_underlying(column)];
  }

 private:
  std::array<std::string, kColumnCount> values_;
  std::array<std::size_t, kColumnCount> ranks_{};
};

/// Turns rows into records, and decides from all of a file's dates which way round they are.
class UniversalRows {
 public:
  explicit UniversalRows(Reading& reading) : reading_(&reading) {}

  [[nodiscard]] Result<void> add(const UniversalRow& row, std::string_view place);
  /// Fails if the dates could be read both ways, and the owner has not said which.
  [[nodiscard]] Result<void> finish();

 private:
  [[nodiscard]] std::optional<WrittenTime> time_of(const UniversalRow& row, std::string_view place);

  Reading* reading_;
  /// Where each kind of date was first seen.
  std::string day_first_at_;
  std::string month_first_at_;
  std::string ambiguous_at_;
};

/// The error for a file with no text field. It lists only what looks like a field's name, since
/// the first row of a file without a header is somebody's words.
[[nodiscard]] std::unexpected<Error> no_text_field(const std::set<std::string>& fields);

}  // namespace keepstone
