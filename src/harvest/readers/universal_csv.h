#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "harvest/reading.h"
#include "harvest/stream.h"

namespace keepstone {

struct CsvLayout {
  char delimiter = ',';
  /// Titles, blank rows and Excel's "sep=" line.
  std::size_t rows_above_header = 0;
  /// How many of the header's cells are names that we know.
  std::size_t known_columns = 0;
};

/// Looks in the first rows, under each common delimiter, for a header with a text column.
[[nodiscard]] std::optional<CsvLayout> find_csv_layout(std::string_view start);

/// What the first row would be as a header, for telling the owner what was found.
[[nodiscard]] std::set<std::string> first_csv_row(std::string_view start);

[[nodiscard]] Result<void> read_csv(Stream& text, const CsvLayout& layout, Reading& reading);

}  // namespace keepstone
