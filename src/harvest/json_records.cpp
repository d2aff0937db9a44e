#include "harvest/json_records.h"

#include <algorithm>

#include "harvest/limits.h"

namespace keepstone {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kBlank = " \t\r\n\0"sv;
/// Above this, an object that wraps an array is streamed rather than held.
constexpr std::size_t kLargestWrapper = 8'000'000;
constexpr std::size_t kLayoutSample = 1'000'000;

/// Finds where a value ends by its brackets and quotes alone. It can be fed a growing text.
class ValueScanner {
 public:
  /// The value's length, once `text` holds all of it.
  std::optional<std::size_t> scan(std::string_view text) {
    while (at_ < text.size()) {
      if (in_string_) {
        if (!pass_string(text)) return std::nullopt;
        if (depth_ == 0) return at_;
        continue;
      }
      const char c = text[at_];
      const bool closes = c == '}' || c == ']';
      if (depth_ == 0 && at_ > 0 && (closes || c == ',' || c == '\n')) return at_;
      ++at_;
      in_string_ = c == '"';
      if (c == '{' || c == '[') ++depth_;
      if (closes && --depth_ <= 0) return at_;
    }
    return std::nullopt;
  }

 private:
  bool pass_string(std::string_view text) {
    for (;;) {
      const std::size_t quote = text.find('"', at_);
      at_ = quote == std::string_view::npos ? text.size() : quote + 1;
      if (quote == std::string_view::npos) return false;
      const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
      if (backslashes % 2 == 0) break;
    }
    in_string_ = false;
    return true;
  }

  std::size_t at_ = 0;
  std::int64_t depth_ = 0;
  bool in_string_ = false;
};

/// The length of the value that starts the stream. Nothing if the stream or `limit` ends first.
Result<std::optional<std::size_t>> measure(Stream& text, std::size_t limit) {
  ValueScanner scanner;
  for (std::size_t seen = 0; seen <= limit;) {
    const std::string_view ahead = TRY(text.peek(seen + 1));
    if (const auto length = scanner.scan(ahead)) return length;
    if (ahead.size() == seen) break;
    seen = ahead.size();
  }
  return std::nullopt;
}

/// Passes over any of `skipped`, and gives the next byte without consuming it.
Result<std::optional<char>> next_byte(Stream& text, std::string_view skipped) {
  for (;;) {
    const std::string_view ahead = TRY(text.peek(1));
    if (ahead.empty()) return std::nullopt;
    const std::size_t found = ahead.find_first_not_of(skipped);
    text.consume(std::min(found, ahead.size()));
    if (found != std::string_view::npos) return ahead[found];
  }
}

std::string_view without_leading(std::string_view text, std::string_view skipped) {
  return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

/// An indented object never has a second line that starts with a brace in the first column.
bool has_a_record_on_each_line(std::string_view start) {
  const std::size_t first_end = start.find('\n');
  if (!start.starts_with('{') || first_end == std::string_view::npos) return false;
  const std::string_view first = trim(start.substr(0, first_end));
  return !first.ends_with('[') &&
         without_leading(start.substr(first_end), "\r\n\0"sv).starts_with('{');
}

}  // namespace

bool looks_like_json(std::string_view start) {
  start = without_leading(start, kBlank);
  if (start.empty() || (start.front() != '{' && start.front() != '[')) return false;
  const std::string_view rest = without_leading(start.substr(1), kBlank);
  // Markdown may start with a link or a template, and a log with a time in brackets.
  const std::string_view allowed = start.front() == '{' ? "\"}" : "{]\"";
  return rest.empty() || allowed.contains(rest.front()) || rest.starts_with("null") ||
         rest.starts_with("[{");
}

Result<std::optional<JsonRecord>> JsonRecords::next() {
  if (layout_ == Layout::unknown) {
    TRY(next_byte(*text_, kBlank));
    const bool is_lines = has_a_record_on_each_line(TRY(text_->peek(kLayoutSample)));
    layout_ = is_lines ? Layout::lines : Layout::values;
  }
  while (layout_ != Layout::ended) {
    if (layout_ == Layout::lines) return next_line();
    if (auto record = TRY(layout_ == Layout::values ? next_value() : next_element())) return record;
  }
  return std::nullopt;
}

Result<std::optional<JsonRecord>> JsonRecords::next_line() {
  if (!TRY(next_byte(*text_, kBlank))) return std::nullopt;
  std::string place = fmt("line {}", text_->line());
  std::string_view line = TRY(text_->read_line(kLargestRecord)).value_or("");
  line = line.substr(0, line.find_last_not_of(" \t\r,\0"sv) + 1);
  return JsonRecord{line, std::move(place)};
}

Result<JsonRecord> JsonRecords::take(std::string place) {
  const std::optional<std::size_t> length = TRY(measure(*text_, kLargestRecord));
  const std::string_view ahead = TRY(text_->peek(0));
  const std::string_view text = ahead.substr(0, length.value_or(ahead.size()));
  if (text.size() > kLargestRecord) return record_too_large(place);
  text_->consume(text.size());
  if (!length) layout_ = Layout::ended;
  return JsonRecord{text, std::move(place), !length};
}

/// Gives nothing when it has changed the layout instead.
Result<std::optional<JsonRecord>> JsonRecords::next_value() {
  const std::optional<char> first = TRY(next_byte(*text_, " \t\r\n,\0"sv));
  if (!first) {
    layout_ = Layout::ended;
  } else if (*first == '[') {
    text_->consume(1);
    layout_ = Layout::array;
  } else if (*first != '{') {
    return next_line();
  } else if (TRY(measure(*text_, kLargestWrapper)) || !TRY(enter_wrapped_array())) {
    return take(fmt("line {}", text_->line()));
  }
  return std::nullopt;
}

Result<std::optional<JsonRecord>> JsonRecords::next_element() {
  const std::optional<char> first = TRY(next_byte(*text_, " \t\r\n,\0"sv));
  if (first == ']') {
    text_->consume(1);
    layout_ = layout_ == Layout::array ? Layout::values : Layout::ended;
    return std::nullopt;
  }
  return take(fmt("record {} (line {})", ++elements_, text_->line()));
}

Result<bool> JsonRecords::enter_wrapped_array() {
  const std::string_view object = TRY(text_->peek(0));
  for (std::string_view rest = object.substr(1);;) {
    rest = without_leading(rest, " \t\r\n,");
    const std::size_t key_length = ValueScanner().scan(rest).value_or(0);
    const std::string_view key = rest.substr(0, key_length);
    rest = without_leading(rest.substr(key_length), " \t\r\n:");
    if ((key == R"("conversations")" || key == R"("messages")") && rest.starts_with('[')) {
      text_->consume(object.size() - rest.size() + 1);
      layout_ = Layout::wrapped_array;
      return true;
    }
    const std::optional<std::size_t> value_length = ValueScanner().scan(rest);
    if (!key.starts_with('"') || !value_length) return false;
    rest.remove_prefix(*value_length);
  }
}

}  // namespace keepstone
