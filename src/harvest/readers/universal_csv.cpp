#include "harvest/readers/universal_csv.h"

#include <algorithm>

#include "base/text.h"
#include "harvest/csv.h"
#include "harvest/readers/universal.h"

namespace keepstone {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view kDelimiters = ",;\t|";
constexpr std::size_t kMostRowsAboveHeader = 30;

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

/// Zero unless one of the cells names the text.
std::size_t known_columns(const Cells& cells) {
  std::set<Column> known;
  for (const std::string& cell : cells) {
    if (const auto match = column_named(cell)) known.insert(match->column);
  }
  return known.contains(Column::text) ? known.size() : 0;
}

class Header {
 public:
  Header(Cells cells, char delimiter) : names_(std::move(cells)), delimiter_(delimiter) {
    while (is_blank(names_.back())) names_.pop_back();
    for (const std::string& name : names_) columns_.push_back(column_named(name));
  }

  [[nodiscard]] bool is_repeated_by(const Cells& cells) const {
    return names_.size() > 1 && std::ranges::mismatch(names_, cells).in1 == names_.end();
  }

  /// Nothing if the row has more cells than there are columns, and they cannot be placed.
  [[nodiscard]] std::optional<UniversalRow> row_of(Cells& cells) const {
    while (cells.size() > columns_.size() && is_blank(cells.back())) cells.pop_back();
    if (cells.size() > columns_.size()) {
      // A delimiter that was not quoted can only be put back when the text comes last.
      const std::optional<ColumnMatch>& last = columns_.back();
      if (!last || last->column != Column::text) return std::nullopt;
      const auto text = std::span(cells).subspan(columns_.size() - 1);
      text.front() = join(text, std::string_view(&delimiter_, 1));
    }
    UniversalRow row;
    for (std::size_t i = 0; i < std::min(cells.size(), columns_.size()); ++i) {
      if (const auto& column = columns_[i]) row.offer(*column, std::string(trim(cells[i])));
    }
    return row;
  }

 private:
  Cells names_;
  char delimiter_;
  std::vector<std::optional<ColumnMatch>> columns_;
};

}  // namespace

std::optional<CsvLayout> find_csv_layout(std::string_view start) {
  CsvLayout best;
  for (const char delimiter : kDelimiters) {
    Stream text(source_of(start));
    CsvRows rows(text, delimiter);
    Cells cells;
    for (std::size_t above = 0; above <= kMostRowsAboveHeader && rows.next(cells).value_or(false);
         ++above) {
      const std::size_t known = known_columns(cells);
      if (known > best.known_columns) best = {delimiter, above, known};
      if (known > 1) break;
    }
  }
  return best.known_columns > 0 ? std::optional(best) : std::nullopt;
}

std::set<std::string> first_csv_row(std::string_view start) {
  Cells widest;
  for (const char delimiter : kDelimiters) {
    Stream text(source_of(start));
    Cells cells;
    if (CsvRows(text, delimiter).next(cells) && cells.size() > widest.size()) widest = cells;
  }
  std::set<std::string> names;
  for (const std::string& cell : widest) names.emplace(trim(cell));
  return names;
}

Result<void> read_csv(Stream& text, const CsvLayout& layout, Reading& reading) {
  reading.format = kUniversal;
  CsvRows rows(text, layout.delimiter);
  Cells cells;
  for (std::size_t i = 0; i <= layout.rows_above_header; ++i) TRY(rows.next(cells));
  const Header header(cells, layout.delimiter);
  UniversalRows records(reading);
  while (TRY(rows.next(cells))) {
    if (std::ranges::all_of(cells, is_blank) || header.is_repeated_by(cells)) continue;
    const std::string place = fmt("line {}", rows.line());
    if (const auto row = header.row_of(cells)) {
      TRY(records.add(*row, place));
    } else {
      reading.skip(place, "it has more cells than the header; put quotes around its text");
    }
  }
  return records.finish();
}

}  // namespace keepstone
