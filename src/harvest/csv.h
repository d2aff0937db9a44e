#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harvest/stream.h"

namespace keepstone {

/// Reads rows as spreadsheets write them: quoted cells may hold delimiters, line ends and doubled
/// quotes, and a quote inside an unquoted cell is text. Any of LF, CRLF and CR ends a row, and
/// reads as LF inside a cell.
class CsvRows {
 public:
  CsvRows(Stream& text, char delimiter) : text_(&text), delimiter_(delimiter) {}

  /// False at the end. Fails if a quote is never closed, since all that follows would be one cell.
  [[nodiscard]] Result<bool> next(std::vector<std::string>& cells);

  /// The line on which the last row started.
  [[nodiscard]] std::int64_t line() const { return row_line_; }

 private:
  Stream* text_;
  char delimiter_;
  std::int64_t row_line_ = 0;
  std::int64_t next_line_ = 1;
};

}  // namespace keepstone
