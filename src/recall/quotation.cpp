#include "recall/quotation.h"

#include <algorithm>
#include <ranges>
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

std::string how_known(const Item& item) {
  const bool is_of_user = speaker_of(item.body).empty();
  if (item.body.interpretation == Interpretation::user_confirmed) return "";
  if (is_quote(item.body)) return is_of_user ? ", said by the user" : ", in its speaker's words";
  if (is_distilled(item.body))
    return fmt(", inferred by a model from what {} said", is_of_user ? "the user" : "its speaker");
  if (item.body.field(field::kSource) == "agent_inferred") return ", inferred by an agent";
  return item.row.kind == Kind::fact && item.body.interpretation == Interpretation::inferred
             ? ", inferred"
             : "";
}

std::string pointers_to(const std::vector<Item>& items) {
  constexpr std::size_t kMostNamed = 3;
  std::string ids;
  for (const Item& item : items | std::views::take(kMostNamed))
    ids += fmt("{} [{}]", ids.empty() ? " by" : ",", item.id().brief());
  return ids;
}

std::string remarks_in_label(const Item& item, const Remarks& remarks) {
  std::string words;
  if (!remarks.outdated.empty()) words += ", outdated" + pointers_to(remarks.replaced_by);
  if (item.row.status == Status::contested || !remarks.rivals.empty())
    words += ", contested" + pointers_to(remarks.rivals);
  if (const auto& via = remarks.via)
    words += via->from ? fmt(", via [{}]", via->from->brief()) : ", via another name";
  return words;
}

/// Only words of our own: a speaker's name and a title are remembered text, and are quoted.
std::string label_of(const Item& item, Framing framing) {
  std::string label =
      fmt("[{}] {} ", brief_id(item.id().text()),
          item.body.occurred_at ? format_local(*item.body.occurred_at).substr(0, 10) : "undated");
  switch (is_knowledge(item.row.kind) ? Role::other : role_of(item.body)) {
    case Role::user: label += "user"; break;
    case Role::assistant: label += "assistant"; break;
    case Role::other: label += name_of(item.row.kind); break;
  }
  label += how_known(item);
  static const Remarks none;
  label += remarks_in_label(item, framing.remarks == nullptr ? none : *framing.remarks);
  if (!framing.project.empty() && !item.body.project.empty() &&
      item.body.project != framing.project)
    label += ", another project";
  if (!item.mind.empty()) label += fmt(", mind {}", item.mind);
  return label;
}

/// Its speaker, title or trigger.
std::string opening_of(const Item& item) {
  std::string_view name = speaker_of(item.body);
  if (item.row.kind == Kind::document || item.row.kind == Kind::page) name = item.title;
  if (item.row.kind == Kind::procedure) name = item.body.field(field::kTrigger);
  if (name.empty()) return "";
  const bool has_lines = item.row.kind == Kind::procedure && item.text().contains('\n');
  return fmt("{}{}:{}", is_distilled(item.body) && !is_quote(item.body) ? "From " : "",
             name.substr(0, character_start(name, kShortestExcerpt)), has_lines ? '\n' : ' ');
}

Quotation excerpt(const Item& item, Framing framing, ByteRange range) {
  const std::string_view text = item.text();
  Quotation quotation{.text = label_of(item, framing) + "\n" +
                              quote(fmt("{}{}{}{}", opening_of(item), range.begin > 0 ? "…" : "",
                                        trim(range.of(text)), range.end < text.size() ? "…" : "")),
                      .part = range};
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

std::optional<Quotation> whole_quotation_of(const Item& item, Framing framing,
                                            std::int64_t most_tokens) {
  if (std::ssize(item.text()) > most_tokens * kMostBytesPerToken) return std::nullopt;
  Quotation whole = excerpt(item, framing, {0, item.text().size()});
  return whole.tokens <= most_tokens ? std::optional(std::move(whole)) : std::nullopt;
}

std::optional<Quotation> quotation_of(const Item& item, Extract extract, Framing framing,
                                      std::int64_t most_tokens) {
  if (most_tokens <= 0) return std::nullopt;
  if (auto whole = whole_quotation_of(item, framing, most_tokens)) return whole;
  const auto [part, focus] = extract;
  const auto most_bytes = static_cast<std::size_t>(most_tokens * kMostBytesPerToken);
  for (std::size_t length = std::min(part.end - part.begin, most_bytes);; length -= length / 8) {
    const std::size_t begin =
        std::clamp(focus - std::min(focus, length / 3), part.begin, part.end - length);
    Quotation cut = excerpt(
        item, framing,
        {character_start(item.text(), begin), character_start(item.text(), begin + length)});
    if (cut.tokens <= most_tokens) return cut;
    if (length < kShortestExcerpt) return std::nullopt;
  }
}

Quotation mention_of(const Item& procedure, Framing framing) {
  Quotation mention{label_of(procedure, framing) +
                    ", too long for this budget: `show` gives its steps\n" +
                    quote(opening_of(procedure) + "…")};
  mention.tokens = count_tokens(mention.text);
  return mention;
}

}  // namespace keepstone
