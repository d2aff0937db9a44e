#include "setup/settings_text.h"

#include <algorithm>

#include "base/text.h"

namespace keepstone {

bool is_within(const KeyPath& path, const KeyPath& container) {
  return std::ranges::mismatch(container, path).in1 == container.end();
}

KeyPath path_to(KeyPath container, std::string key) {
  container.push_back(std::move(key));
  return container;
}

std::string item_key(std::size_t index) { return fmt("[{}]", index); }

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    // YAML has the longest list of characters that may not stand for themselves.
    if (c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x2028 || c == 0x2029 || c == 0xFEFF ||
        c == 0xFFFE || c == 0xFFFF) {
      literal += fmt("\\u{:04x}", static_cast<std::uint32_t>(c));
    } else {
      if (c == '"' || c == '\\') literal += '\\';
      append_character(literal, c);
    }
  }
  return literal + '"';
}

std::size_t content_start(std::string_view text) { return text.starts_with("\uFEFF") ? 3 : 0; }

std::string line_ending(std::string_view text) {
  return text.substr(end_of_line(text, 0)).starts_with("\r\n") ? "\r\n" : "\n";
}

std::size_t start_of_line(std::string_view text, std::size_t at) {
  const std::size_t previous = text.substr(0, at).rfind('\n');
  return previous == std::string_view::npos ? content_start(text) : previous + 1;
}

std::size_t end_of_line(std::string_view text, std::size_t at) {
  const std::size_t end = text.find('\n', at);
  if (end == std::string_view::npos) return text.size();
  return end > at && text[end - 1] == '\r' ? end - 1 : end;
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::string indentation_at(std::string_view text, std::size_t at) {
  const std::string_view line = text.substr(start_of_line(text, at));
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

void insert_lines(std::string& text, std::size_t at, std::span<const std::string> lines) {
  const std::string ending = line_ending(text);
  const std::string joined = join(lines, ending);
  text.insert(at, at == start_of_line(text, at) ? joined + ending : ending + joined);
}

void erase_lines(std::string& text, std::size_t begin, std::size_t end) {
  if (text[end - 1] != '\n' && begin > content_start(text)) {
    begin = end_of_line(text, start_of_line(text, begin - 1));
  }
  text.erase(begin, end - begin);
}

std::unexpected<Error> refuse_at(std::string_view text, std::size_t at, std::string_view advice) {
  return fail(Errc::invalid_settings, "line {}: {}",
              std::ranges::count(text.substr(0, at), '\n') + 1, advice);
}

}  // namespace keepstone
