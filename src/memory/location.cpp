#include "memory/location.h"

#include <algorithm>

namespace keepstone {
namespace {

/// A heading with less than this under it stays with the next section.
constexpr std::size_t kShortestSection = 120;

/// Each Markdown heading line that is not inside a code fence.
std::vector<ByteRange> headings_in(std::string_view text) {
  std::vector<ByteRange> headings;
  bool in_code = false;
  for (std::size_t at = 0; at < text.size();) {
    const ByteRange line{at, std::min(text.find('\n', at), text.size())};
    const std::string_view words = line.of(text);
    const std::size_t marks = words.find_first_not_of('#');
    if (words.starts_with("```") || words.starts_with("~~~")) in_code = !in_code;
    if (!in_code && marks >= 1 && marks <= 6 && words[marks] == ' ') headings.push_back(line);
    at = line.end + 1;
  }
  return headings;
}

}  // namespace

std::vector<ByteRange> passages_in(Kind kind, std::string_view text) {
  if (kind != Kind::document) return split_passages(text);
  std::vector<std::size_t> cuts = {text.size()};
  for (const ByteRange& heading : headings_in(text)) cuts.push_back(heading.begin);
  for (std::size_t at = 0; (at = text.find('\f', at)) != std::string_view::npos;)
    cuts.push_back(++at);
  std::ranges::sort(cuts);

  std::vector<ByteRange> passages;
  std::size_t begin = 0;
  for (const std::size_t cut : cuts) {
    const bool is_last = cut == text.size() && (cut > begin || passages.empty());
    if (cut - begin < kShortestSection && !is_last) continue;
    for (const ByteRange& part : split_passages(ByteRange{begin, cut}.of(text))) {
      passages.push_back({begin + part.begin, begin + part.end});
    }
    begin = cut;
  }
  return passages;
}

Location locate(const Body& document, std::size_t offset) {
  const std::string_view text = document.field(field::kText);
  const std::string_view source = document.field(field::kSource);
  const std::string_view before = text.substr(0, offset);
  Location location;
  if (source == "pdf") location.page = std::ranges::count(before, '\f') + 1;
  if (source == "markdown" || source == "text" || source == "hermes") {
    location.line = std::ranges::count(before, '\n') +
                    parse_integer(document.field(field::kFirstLine)).value_or(1);
  }
  for (const ByteRange& heading : headings_in(text)) {
    if (heading.begin <= offset)
      location.heading = trim(heading.of(text).substr(heading.of(text).find(' ')));
  }
  return location;
}

}  // namespace keepstone
