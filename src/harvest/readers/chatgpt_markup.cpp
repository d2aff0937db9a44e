#include "harvest/readers/chatgpt_markup.h"

#include <algorithm>

#include "base/json_reader.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr char32_t kSpanOpen = 0xE200;
constexpr char32_t kLastMarker = 0xE206;
constexpr std::string_view kOpen = "\uE200";
constexpr std::string_view kClose = "\uE201";
constexpr std::string_view kSeparator = "\uE202";
constexpr std::size_t kLongestOldCitation = 200;
constexpr auto npos = std::string_view::npos;

/// The words of the sentence that a span stands for. Citations and widgets have none.
std::string words_of(std::string_view span) {
  const std::size_t separator = span.find(kSeparator);
  if (separator == npos) return {};
  const std::string_view kind = span.substr(0, separator);
  std::string_view field = span.substr(separator + kSeparator.size());
  field = field.substr(0, field.find(kSeparator));
  if (kind == "url" || kind == "link_title") return std::string(field);
  if (!kind.ends_with("entity")) return {};
  JsonReader reader;
  const std::vector<JsonValue> entity = reader.parse(field).value_or(JsonValue()).elements();
  return entity.size() > 1 ? std::string(entity[1].string()) : std::string();
}

/// The length of the rest of a citation such as 【4†source】. Zero for ordinary brackets.
std::size_t old_citation_length(std::string_view after_bracket) {
  constexpr std::string_view kBracket = "】";
  const std::size_t end = after_bracket.substr(0, kLongestOldCitation).find(kBracket);
  return end != npos && after_bracket.substr(0, end).contains("†") ? end + kBracket.size() : 0;
}

std::string without_spans(std::string_view reply) {
  std::string text;
  for (std::size_t at = 0; at < reply.size();) {
    const std::size_t start = at;
    const char32_t c = next_character(reply, at);
    const std::size_t length_before = text.size();
    if (c == kSpanOpen) {
      const std::string_view rest = reply.substr(at, reply.find(kOpen, at) - at);
      const std::size_t end = rest.find(kClose);
      if (end == npos) continue;
      text += words_of(rest.substr(0, end));
      at += end + kClose.size();
    } else if (const std::size_t length = c == U'【' ? old_citation_length(reply.substr(at)) : 0) {
      at += length;
    } else {
      if (c < kSpanOpen || c > kLastMarker) text += reply.substr(start, at - start);
      continue;
    }
    const bool ends_clause = at == reply.size() || std::string_view(" \n.,;:").contains(reply[at]);
    if (text.size() == length_before && ends_clause && text.ends_with(' ')) text.pop_back();
  }
  return text;
}

std::string without_canvas_frames(std::string_view reply) {
  std::string text;
  bool in_frame = false;
  while (!reply.empty()) {
    const std::string_view line = reply.substr(0, std::min(reply.find('\n'), reply.size() - 1) + 1);
    reply.remove_prefix(line.size());
    if (line.starts_with(":::writing")) {
      in_frame = true;
    } else if (in_frame && trim(line) == ":::") {
      in_frame = false;
    } else {
      text += line;
    }
  }
  return text;
}

}  // namespace

std::string strip_chatgpt_markup(std::string_view reply) {
  // Every marker starts with one of these two bytes.
  const bool has_spans = reply.contains('\xEE') || reply.contains('\xE3');
  std::string text = has_spans ? without_spans(reply) : std::string(reply);
  return text.contains(":::writing") ? without_canvas_frames(text) : text;
}

}  // namespace keepstone
