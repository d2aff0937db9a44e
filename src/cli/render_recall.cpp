#include "cli/render_recall.h"

#include <cmath>

#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string reading_of_query(const Json& explanation, const Terminal& out) {
  std::vector<std::string> parts;
  for (const Json& date : explanation["dates"]) {
    const std::size_t year = date["any_year"] == true ? std::string_view("2026-").size() : 0;
    std::string days(text_at(date, "first").substr(year));
    if (date["first"] != date["last"]) days += fmt(" to {}", text_at(date, "last").substr(year));
    parts.push_back(
        fmt("\"{}\" is {}{}.", text_at(date, "words"), days, year > 0 ? " of any year" : ""));
  }
  if (const Json& speakers = explanation["speakers"]; !speakers.empty())
    parts.push_back(fmt("Asking about: {}.", listed_words(speakers)));
  return parts.empty() ? "" : wrap(out.paint(join(parts, " "), Tone::faint), 0, out.width()) + "\n";
}

std::string reasons(const Json& hit, const Terminal& out) {
  constexpr double kLeastShown = 0.05;
  std::vector<std::string> parts;
  for (const Json& signal : hit["explain"]["signals"]) {
    const double points = signal["value"].get<double>() * signal["weight"].get<double>();
    if (std::abs(points) >= kLeastShown)
      parts.push_back(fmt("{} {:+.1f}", text_at(signal, "name"), points));
  }
  const std::string line = fmt("Score {:.1f}: {}", hit["score"].get<double>(), join(parts, ", "));
  return wrap(out.paint(line, Tone::faint), 2, out.width());
}

}  // namespace

std::string render_recall(const Json& reply, const Terminal& out) {
  const bool explains = reply.contains("explain");
  std::vector<std::string> blocks;
  for (const Json& hit : reply["results"])
    blocks.push_back(render_excerpt(hit, out) + (explains ? reasons(hit, out) : ""));
  std::string heading;
  if (const std::string_view completed = text_at(reply, "completed"); !completed.empty())
    heading = paragraph(fmt("Searched for: {}", completed), out, Tone::faint) + "\n";
  if (explains) heading += reading_of_query(reply["explain"], out);
  if (!blocks.empty() && reply["relevance"] != "good")
    blocks.push_back(out.paint("None of these is a close match.\n", Tone::faint));
  return heading + (blocks.empty() ? "Nothing relevant found.\n" : join(blocks, "\n"));
}

}  // namespace keepstone
