#include "recall/quotation.h"

#include <algorithm>
#include <utility>

#include "recall/tokens.h"

namespace keepstone {
namespace {

constexpr std::size_t kShortestExcerpt = 80;
/// No token is longer than this on average, so a longer text need not be counted.
constexpr std::int64_t kMostBytesPerToken = 8;

bool breaks_line(char32_t c) {
  return (c >= U'\n' && c <= U'\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

bool opens_our_tag(std::string_view after_bracket) {
  constexpr std::size_t kLookAhead = 40;
  const std::string tag =
      fold_case(after_bracket.substr(0, character_start(after_bracket, kLookAhead)));
  return std::string_view(tag)
      .substr(std::min(tag.find_first_not_of("/ "), tag.size()))
      .starts_with("keepstone");
}

/// Only words of our own: a speaker's name and a title are remembered text, and are quoted.
std::string label_of(const Item& item, std::string_view project) {
  std::string label =
      fmt("[{}] {} ", brief_id(item.id().text()),
          item.body.occurred_at ? format_local(*item.body.occurred_at).substr(0, 10) : "undated");
  switch (role_of(item.body)) {
    case Role::user: label += "user"; break;
    case Role::assistant: label += "assistant"; break;
    case Role::other: label += name_of(item.row.kind); break;
  }
  if (item.row.status == Status::contested) label += ", contested";
  if (!project.empty() && !item.body.project.empty() && item.body.project != project)
    label += ", another project";
  if (item.body.field(field::kSource) == "agent_inferred") label += ", inferred by an agent";
  if (!item.mind.empty()) label += fmt(", mind {}", item.mind);
  return label + "\n";
}

Quotation excerpt(const Item& item, std::string_view project, ByteRange range) {
  const std::string_view text = item.text();
  std::string_view name = speaker_of(item.body);
  if (item.row.kind == Kind::document || item.row.kind == Kind::page) name = item.title;
  if (item.row.kind == Kind::procedure) name = item.body.field(field::kTrigger);
  Quotation quotation{
      label_of(item, project) +
      quote(fmt("{}{}{}{}{}", name.substr(0, character_start(name, kShortestExcerpt)),
                name.empty() ? "" : ": ", range.begin > 0 ? "…" : "", trim(range.of(text)),
                range.end < text.size() ? "…" : ""))};
  quotation.tokens = count_tokens(quotation.text);
  return quotation;
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted;
  bool starts_line = true;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (breaks_line(c)) {
      if (!std::exchange(starts_line, true)) quoted += '\n';
      continue;
    }
    if (std::exchange(starts_line, false)) quoted += "> ";
    if (c == U'<' && opens_our_tag(text.substr(at))) {
      quoted += "&lt;";
    } else {
      const bool is_control = (c < U' ' && c != U'\t') || (c >= 0x7F && c < 0xA0);
      append_character(quoted, is_control ? kReplacementCharacter : c);
    }
  }
  return starts_line ? quoted : quoted + '\n';
}

std::optional<Quotation> whole_quotation_of(const Item& item, std::string_view project,
                                            std::int64_t most_tokens) {
  if (std::ssize(item.text()) > most_tokens * kMostBytesPerToken) return std::nullopt;
  Quotation whole = excerpt(item, project, {0, item.text().size()});
  return whole.tokens <= most_tokens ? std::optional(std::move(whole)) : std::nullopt;
}

std::optional<Quotation> quotation_of(const Item& item, Extract extract, std::string_view project,
                                      std::int64_t most_tokens) {
  if (most_tokens <= 0) return std::nullopt;
  if (auto whole = whole_quotation_of(item, project, most_tokens)) return whole;
  const auto [part, focus] = extract;
  const auto most_bytes = static_cast<std::size_t>(most_tokens * kMostBytesPerToken);
  for (std::size_t length = std::min(part.end - part.begin, most_bytes);; length -= length / 8) {
    const std::size_t begin =
        std::clamp(focus - std::min(focus, length / 3), part.begin, part.end - length);
    Quotation cut = excerpt(
        item, project,
        {character_start(item.text(), begin), character_start(item.text(), begin + length)});
    if (cut.tokens <= most_tokens) return cut;
    if (length < kShortestExcerpt) return std::nullopt;
  }
}

}  // namespace keepstone
