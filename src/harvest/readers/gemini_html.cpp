#include "base/regex.h"
#include "harvest/html.h"
#include "harvest/limits.h"
#include "harvest/readers/gemini.h"

namespace keepstone {
namespace {

constexpr std::string_view kCard = "<div class=\"outer-cell";
constexpr std::string_view kCell = "<div class=\"content-cell";
constexpr std::size_t kLongestDate = 80;
constexpr auto npos = std::string_view::npos;

/// The length of what comes before the next card, or the end.
Result<std::size_t> length_of_card(Stream& text) {
  for (std::size_t searched = 1;;) {
    const std::string_view ahead = TRY(text.peek(searched + kCard.size()));
    const std::size_t next = ahead.find(kCard, searched);
    if (next != npos || ahead.size() < searched + kCard.size()) return std::min(next, ahead.size());
    if (ahead.size() > kLargestRecord) return record_too_large(fmt("line {}", text.line()));
    searched = ahead.size() - kCard.size() + 1;
  }
}

/// A cell holds lines of prompt, perhaps of attachments, a date, and then the answer.
GeminiActivity activity_in(std::string_view cell) {
  static const Regex kBreak(R"(<br\s*/?>)");
  static const Regex kDateLike(R"(\d{4}.*\d[:.]\d\d[:.]\d\d|\d:\d\d:\d\d.*\d{4})");
  static const Regex kFileLink(R"re(^\s*-(?:\s|&nbsp;)*<a href="([^"/]+)")re");
  GeminiActivity activity;
  std::vector<std::string> lines;
  std::vector<ByteRange> breaks = kBreak.find_all(cell);
  breaks.push_back({cell.size(), cell.size()});
  std::size_t at = 0;
  for (const ByteRange& next : breaks) {
    const std::string_view html = ByteRange{at, next.begin}.of(cell);
    at = next.end;
    const std::string line = html_to_text(html).text;
    if (!lines.empty() && line.size() < kLongestDate && kDateLike.find(line)) {
      // A prompt may quote a time, but what follows the real date is markup or nothing.
      const std::string_view rest = trim(cell.substr(at));
      activity.time = parse_activity_date(line);
      const bool starts_markup =
          rest.empty() || (rest.starts_with('<') && !rest.starts_with("<br"));
      if (starts_markup || !kDateLike.find(rest)) break;
      activity.time.reset();
    }
    if (const auto file = kFileLink.find(html)) {
      if (activity.files.empty() && lines.size() > 1) lines.pop_back();  // "Attached 2 files."
      activity.files.emplace_back(file->of(html));
    } else {
      lines.push_back(line);
    }
  }
  activity.title = trim(join(lines, "\n"));
  activity.answer = html_to_text(cell.substr(at)).text;
  return activity;
}

}  // namespace

bool looks_like_google_activity(std::string_view start) { return start.contains(kCard); }

Result<void> read_gemini_html(Stream& text, Reading& reading) {
  static const Regex kLink(R"(https://gemini\.google\.com/app/\w+)");
  reading.format = kGemini;
  GeminiHistory history(reading);
  for (std::int64_t number = 0; const std::size_t length = TRY(length_of_card(text));) {
    const std::string_view card = TRY(text.peek(length)).substr(0, length);
    text.consume(length);
    if (!card.starts_with(kCard)) continue;
    const std::string place = fmt("record {}", ++number);
    const std::size_t first = card.find(kCell);
    const std::size_t second = first == npos ? npos : card.find(kCell, first + 1);
    if (second == npos) reading.skip(place, "it is cut short; download the export again");
    if (second == npos || !card.substr(0, first).contains("Gemini")) continue;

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
