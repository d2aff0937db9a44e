#include "wiki/markup.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/regex.h"
#include "base/result.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestName = 120;
constexpr std::string_view kAlwaysEscaped = "\\`*_[]<#|~$^";
constexpr std::string_view kPunctuation = R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";

bool is_invisible(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

/// Obsidian's %% and ==, an entity, an address that would become a link, or the start of a block.
/// `digits` is how many open the line.
bool would_be_markup(std::string_view line, std::size_t at, std::size_t digits) {
  const char c = line[at];
  const std::string_view before = line.substr(0, at);
  const std::string_view after = line.substr(at + 1);
  if (kAlwaysEscaped.contains(c)) return true;
  if (c == '%' || c == '=') return after.starts_with(c) || before.ends_with(c);
  if (c == '&') return !after.empty() && !after.starts_with(' ');
  if (c == ':') return after.starts_with("//");
  if (c == '.' && before.ends_with("www")) return true;
  if (c == '.' || c == ')') return at > 0 && at == digits;
  return at == 0 && (c == '-' || c == '+' || c == '>');
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    append_character(line, is_invisible(c) ? U' ' : c);
  }
  return collapse_space(line);
}

std::string escape_markdown(std::string_view line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (would_be_markup(line, at, digits)) escaped += '\\';
    escaped += line[at];
  }
  return escaped;
}

std::string unescape_markdown(std::string_view line) {
  const std::size_t last_close = line.rfind("]]");
  std::string plain;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (rest.starts_with("[[") && last_close != std::string_view::npos && at < last_close) {
      const std::size_t end = rest.find("]]");
      const std::string_view link = rest.substr(2, end - 2);
      plain += link.substr(link.contains('|') ? link.find('|') + 1 : 0);
      at += end + 1;
    } else {
      if (rest.size() > 1 && rest[0] == '\\' && kPunctuation.contains(rest[1])) ++at;
      plain += line[at];
    }
  }
  return plain;
}

std::string safe_page_name(std::string_view name) {
  static const Regex kDeviceOfWindows(R"((?i)\A(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\z))");
  static const Regex kMarkdownEnding(R"((?i)\.md\z)");
  std::string safe = one_line(name);
  std::ranges::replace_if(
      safe, [](char c) { return std::string_view(R"(\/:*?"<>|#^[]`)").contains(c); }, ' ');
  for (std::size_t at = 0; (at = safe.find("%%", at)) != std::string::npos;) safe.erase(at, 1);
  safe = collapse_space(safe);
  if (safe.size() > kLongestName) safe.resize(character_start(safe, kLongestName));
  safe.erase(0, safe.find_first_not_of(". "));
  safe.erase(safe.find_last_not_of(". ") + 1);
  if (const auto ending = kMarkdownEnding.find(safe)) safe[ending->begin] = ' ';
  if (safe.empty()) return "Untitled";
  return kDeviceOfWindows.find(safe) ? "The " + safe : safe;
}

std::string wiki_link(std::string_view name, std::string_view label) {
  if (label == name || label.empty()) return fmt("[[{}]]", name);
  if (label.find_first_of("\\`*[]<|#^%") != std::string_view::npos)
    return fmt("{} ([[{}]])", escape_markdown(label), name);
  return fmt("[[{}|{}]]", name, label);
}

std::vector<std::string> links_in(std::string_view markdown) {
  static const Regex kLinkOrCode(
      R"((?sm)\\.|````.*?(?:````|\z)|```.*?(?:```|\z)|^ {0,3}~~~.*?(?:^ {0,3}~~~|\z)|)"
      R"(``[^\n]+?``|`[^`\n]*`|\[\[[^\[\]\n]+\]\])");
  static const Regex kAttachment(
      R"((?i)\.(?:png|jpe?g|gif|svg|webp|bmp|avif|pdf|mp[34]|m4a|wav|og[gv]|flac|3gp|webm|mov|mkv|)"
      R"(canvas|base)\z)");
  std::set<std::string> names;
  for (const ByteRange& range : kLinkOrCode.find_all(markdown)) {
    std::string_view name = range.of(markdown);
    if (!name.starts_with("[[")) continue;
    name.remove_prefix(2);
    // In a table, the bar is escaped.
    name = trim(name.substr(0, name.find_first_of("]|#\\")));
    if (name.ends_with(".md")) name.remove_suffix(3);
    if (!name.empty() && !kAttachment.find(name)) names.emplace(name);
  }
  return {names.begin(), names.end()};
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(text, '\n')) {
    std::string_view& line = lines.emplace_back(part);
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace keepstone
