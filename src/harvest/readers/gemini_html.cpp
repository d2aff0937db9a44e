#include "base/regex.h"
#include "harvest/html.h"
#include "harvest/limits.h"
#include "harvest/readers/gemini.h"

namespace keepstone {
namespace {

constexpr std::string_view kCard = "<div class=\"outer-cell";
constexpr std::string_view kCell = "<div class=\"content-cell";
constexpr std::size_t kLongestDate = 80;

/// The length of what comes before the next card, or the end.
Result<std::size_t> length_of_card(Stream& text) {
  for (std::size_t searched = 1;;) {
    const std::string_view ahead = TRY(text.peek(searched + kCard.size()));
    const std::size_t next = ahead.find(kCard, searched);
    if (next != std::string_view::npos || ahead.size() < searched + kCard.size())
      return std::min(next, ahead.size());
    if (ahead.size() > kLargestRecord) return record_too_large(fmt("line {}", text.line()));
    searched = ahead.size() - kCard.size() + 1;
  }
}

struct Line {
  std::string_view html;
  std::string text;
  /// Where the next starts.
  std::size_t end = 0;
};

/// Up to the first block element. A prompt has none, because its markup is escaped.
std::vector<Line> leading_lines(std::string_view cell) {
  static const Regex kBreak(R"(<br\s*/?>)");
  static const Regex kBlock(R"(<(?:p|ul|ol|h[1-6r]|pre|table|blockquote)[\s>])");
  cell = cell.substr(0, kBlock.find(cell).value_or(ByteRange{std::string_view::npos}).begin);
  std::vector<ByteRange> breaks = kBreak.find_all(cell);
  breaks.push_back({cell.size(), cell.size()});
  std::vector<Line> lines;
  for (const ByteRange& next : breaks) {
    const std::string_view html =
        ByteRange{lines.empty() ? 0 : lines.back().end, next.begin}.of(cell);
    lines.push_back({html, html_to_text(html).text, next.end});
  }
  return lines;
}

/// The last line that is a date, since a prompt may quote one; or failing that, that looks like
/// one.
std::size_t date_line_among(const std::vector<Line>& lines) {
  static const Regex kDateLike(R"(\d{4}.*\d[:.]\d\d|\d:\d\d.*\d{4})");
  std::size_t likely = lines.size();
  for (std::size_t i = lines.size(); i-- > 1;) {
    if (lines[i].text.size() > kLongestDate || !kDateLike.find(lines[i].text)) continue;
    if (parse_activity_date(lines[i].text)) return i;
    if (likely == lines.size()) likely = i;
  }
  return likely;
}

/// A cell holds lines of prompt, perhaps of attachments, a date, and then the answer.
GeminiActivity activity_in(std::string_view cell) {
  static const Regex kFileLink(R"re(^\s*-(?:\s|&nbsp;|\xC2\xA0)*<a href="([^"/]+)")re");
  const std::vector<Line> lines = leading_lines(cell);
  const std::size_t date = date_line_among(lines);
  GeminiActivity activity;
  std::vector<std::string_view> prompt;
  for (const Line& line : std::span(lines).first(date)) {
    if (const auto file = kFileLink.find(line.html)) {
      if (activity.files.empty() && prompt.size() > 1) prompt.pop_back();  // "Attached 2 files."
      activity.files.emplace_back(file->of(line.html));
    } else {
      prompt.emplace_back(line.text);
    }
  }
  activity.title = trim(join(prompt, "\n"));
  if (date < lines.size()) activity.time = parse_activity_date(lines[date].text);
  activity.answer = html_to_text(cell.substr(lines[std::min(date, lines.size() - 1)].end)).text;
  return activity;
}

}  // namespace

bool looks_like_google_activity(std::string_view start) { return start.contains(kCard); }

Result<void> read_gemini_html(Stream& text, Reading& reading) {
  static const Regex kLink(R"(https://gemini\.google\.com/app/\w+)");
  reading.format = kGemini;
  GeminiHistory history(reading);
  for (std::int64_t number = 0; !TRY(text.peek(1)).empty();) {
    const std::size_t length = TRY(length_of_card(text));
    const std::string_view card = TRY(text.peek(length)).substr(0, length);
    text.consume(length);
    if (!card.starts_with(kCard)) continue;
    const std::string place = fmt("record {}", ++number);
    const std::size_t first = card.find(kCell);
    const std::size_t second =
        first == std::string_view::npos ? std::string_view::npos : card.find(kCell, first + 1);
    if (second == std::string_view::npos)
      reading.skip(place, "it is cut short; download the export again");
    if (second == std::string_view::npos || !card.substr(0, first).contains("Gemini")) continue;

    const std::string_view cell = ByteRange{first, second}.of(card);
    GeminiActivity activity = activity_in(cell.substr(cell.find('>') + 1));
    const std::string_view caption = card.substr(second);
    if (const auto link = kLink.find(caption)) activity.link = link->of(caption);
    if (!activity.time) {
      reading.warn(
          place,
          "its date cannot be read, so it is undated; Takeout's JSON format has exact times");
    }
    TRY(history.add(activity));
  }
  return history.finish();
}

}  // namespace keepstone
