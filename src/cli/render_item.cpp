#include "cli/render_item.h"

#include <set>

#include "base/dates.h"
#include "base/files.h"
#include "base/id.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::size_t kExcerptBytes = 280;
constexpr std::size_t kLeadInBytes = 70;
constexpr std::size_t kTitleBytes = 48;

std::string shortened(std::string_view text, std::size_t most) {
  const std::string line = collapse_space(text);
  return line.size() <= most ? line : line.substr(0, character_start(line, most)) + "…";
}

std::string heading(const Json& item, const Terminal& out) {
  std::vector<std::string> facts;
  const auto add = [&](std::string_view text) {
    if (!text.empty()) facts.push_back(shortened(text, kTitleBytes));
  };
  if (!text_at(item, "role").empty()) {
    add(text_at(item, text_at(item, "speaker").empty() ? "role" : "speaker"));
  } else {
    add(text_at(item, "kind"));
  }
  if (text_at(item, "status") != "current") add(text_at(item, "status"));
  if (item["flagged"] == true) add("flagged");
  if (item.value("written_by_model", false)) add("written by a model");
  add(text_at(item, "title"));
  const std::string_view source = text_at(item, "source");
  const std::string file = Path(text_at(item, "source_ref")).filename().string();
  if (source != "user_stated") add(source == "universal" && !file.empty() ? file : source);
  add(text_at(item, "trigger"));
  if (text_at(item, "agent") != source) add(text_at(item, "agent"));
  add(text_at(item, "project"));
  if (!text_at(item, "mind").empty() && item["mind"] != "personal")
    add(fmt("mind {}", text_at(item, "mind")));
  if (text_at(item, "privacy") != "private") add(text_at(item, "privacy"));
  return fmt("{}  {}\n", out.paint(brief_id(text_at(item, "id")), Tone::id),
             out.paint(fmt("{}  {}", local_time(text_at(item, "occurred_at")), join(facts, " · ")),
                       Tone::faint));
}

ByteRange range_in(const Json& pair) {
  return {pair[0].get<std::size_t>(), pair[1].get<std::size_t>()};
}

/// Where a hit is in its document, in the form that editors and PDF readers open.
std::string place_of(const Json& hit, const Terminal& out) {
  if (!hit.contains("location")) return "";
  const Json& location = hit["location"];
  const std::string_view locator = text_at(hit, "locator");
  std::string place(locator.starts_with('/') ? locator : text_at(hit, "source_ref"));
  if (!location["line"].is_null()) place += ":" + to_line(location["line"]);
  if (!location["page"].is_null()) place += "#page=" + to_line(location["page"]);
  if (!location["heading"].is_null())
    place += fmt(" ({})", shortened(text_at(location, "heading"), kTitleBytes));
  return place.empty() ? "" : fmt("  {}\n", out.paint(place, Tone::faint));
}

/// The stretch of `passage` that holds the most different matches.
ByteRange best_window(std::string_view text, ByteRange passage,
                      const std::vector<ByteRange>& matches) {
  std::size_t begin = passage.begin;
  std::size_t most = 0;
  for (const ByteRange& first : matches) {
    std::set<std::string> words;
    for (const ByteRange& match : matches) {
      if (match.begin >= first.begin && match.end <= first.begin + kExcerptBytes - kLeadInBytes) {
        words.insert(fold_case(match.of(text)));
      }
    }
    if (words.size() > most)
      begin = first.begin - std::min(first.begin - passage.begin, kLeadInBytes);
    most = std::max(most, words.size());
  }
  begin = std::min(begin, passage.end - std::min(passage.end - passage.begin, kExcerptBytes));
  std::size_t end = std::min(begin + kExcerptBytes, passage.end);
  // Cuts fall between words where there is a space near.
  constexpr std::size_t kNear = 20;
  if (const std::size_t space = text.find(' ', begin);
      begin > passage.begin && space < begin + kNear) {
    begin = space + 1;
  }
  if (const std::size_t space = text.rfind(' ', end);
      end < passage.end && space <= end && space + kNear > end) {
    end = space;
  }
  return {character_start(text, begin), character_start(text, end)};
}

}  // namespace

std::string local_time(std::string_view utc) {
  const auto time = parse_time(utc, DateOrder::day_first);
  return time ? format_local(time->instant()) : "undated";
}

std::string render_excerpt(const Json& item, const Terminal& out) {
  const std::string_view text = text_at(item, "text");
  std::vector<ByteRange> matches;
  for (const Json& match : item.value("matches", Json::array())) matches.push_back(range_in(match));
  const ByteRange passage =
      item.contains("passage") ? range_in(item["passage"]) : ByteRange{0, text.size()};
  const ByteRange window = best_window(text, passage, matches);

  std::string line;
  std::size_t at = window.begin;
  for (const ByteRange& match : matches) {
    if (match.begin < at || match.end > window.end) continue;
    line += out.paint(ByteRange{at, match.begin}.of(text)) + out.paint(match.of(text), Tone::match);
    at = match.end;
  }
  line = collapse_space(line + out.paint(ByteRange{at, window.end}.of(text)));
  return heading(item, out) + place_of(item, out) +
         wrap(fmt("{}{}{}", window.begin > 0 ? "…" : "", line, window.end < text.size() ? "…" : ""),
              2, out.width());
}

std::string render_whole(const Json& item, const Terminal& out, Tone tone) {
  return heading(item, out) + wrap(out.paint(trim(text_at(item, "text")), tone), 2, out.width());
}

}  // namespace keepstone
