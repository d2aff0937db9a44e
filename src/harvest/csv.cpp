#include "harvest/csv.h"

#include "harvest/limits.h"

namespace keepstone {
namespace {

/// Builds one row from its bytes.
class RowBuilder {
 public:
  RowBuilder(std::vector<std::string>& cells, char delimiter)
      : cells_(cells), delimiter_(delimiter) {
    cells_.assign(1, {});
  }

  /// True when `c` has ended the row.
  bool take(char c) {
    std::string& cell = cells_.back();
    if (state_ == State::quoted) {
      if (c == '"') {
        state_ = State::after_quote;
      } else {
        cell += c;
      }
    } else if (c == '\n') {
      return true;
    } else if (c == delimiter_) {
      cells_.emplace_back();
      state_ = State::start;
    } else if (c == '"' && state_ != State::plain) {
      // Spaces before an opening quote are padding. A quote straight after a quote is text.
      if (state_ == State::start) cell.clear();
      if (state_ == State::after_quote) cell += c;
      state_ = State::quoted;
    } else {
      // The quote that seemed to close a cell of several lines really opened a later one.
      if (state_ == State::after_quote && c != ' ' && cell.contains('\n'))
        has_runaway_quote_ = true;
      cell += c;
      if (c != ' ' || state_ != State::start) state_ = State::plain;
    }
    return false;
  }

  [[nodiscard]] bool has_unclosed_quote() const {
    return state_ == State::quoted || has_runaway_quote_;
  }

 private:
  enum class State : std::uint8_t { start, plain, quoted, after_quote };

  std::vector<std::string>& cells_;
  char delimiter_;
  State state_ = State::start;
  bool has_runaway_quote_ = false;
};

std::unexpected<Error> unclosed_quote(std::int64_t line) {
  return fail(Errc::invalid_input,
              "line {}: a quote opens in this row and never closes. Close it, or if the file was "
              "cut short, save it again.",
              line);
}

}  // namespace

Result<bool> CsvRows::next(std::vector<std::string>& cells) {
  constexpr std::size_t kMostCells = 100'000;
  RowBuilder row(cells, delimiter_);
  row_line_ = next_line_;
  for (std::size_t at = 0;;) {
    // One byte past `at` is needed too, to tell CR from CRLF.
    const std::string_view ahead = TRY(text_->peek(at + 2));
    if (at == ahead.size()) {
      text_->consume(at);
      if (row.has_unclosed_quote()) return unclosed_quote(row_line_);
      return at > 0;
    }
    if (at > kLargestRecord || cells.size() > kMostCells) {
      return record_too_large(fmt("line {}", row_line_));
    }
    for (const std::size_t end = std::max(at + 1, ahead.size() - 1); at < end;) {
      char c = ahead[at++];
      if (c == '\r') {
        if (at < ahead.size() && ahead[at] == '\n') ++at;
        c = '\n';
      }
      if (c == '\n') ++next_line_;
      if (row.take(c)) {
        if (row.has_unclosed_quote()) return unclosed_quote(row_line_);
        text_->consume(at);
        return true;
      }
    }
  }
}

}  // namespace keepstone
