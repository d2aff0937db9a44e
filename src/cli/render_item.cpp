#include "cli/render_item.h"

#include <ranges>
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

/// A repeat has the status of a replaced fact, but is no old value.
std::string_view status_of(const Json& item) {
  const bool is_repeat =
      text_at(item, "status") == "superseded" && !item.value("restates", Json()).empty();
  return is_repeat ? "repeat" : text_at(item, "status");
}

/// Of a fact: who said it, and whether these are their words.
std::string how_known(const Json& fact) {
  if (text_at(fact, "run").empty()) return "";
  const std::string speaker = shortened(text_at(fact, "speaker"), kTitleBytes / 2);
  if (text_at(fact, "model").empty()) return "said by " + (speaker.empty() ? "you" : speaker);
  return fmt("inferred from {} words", speaker.empty() ? "your" : speaker + "'s");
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
  const std::string known = how_known(item);
  add(known);
  if (status_of(item) != "current") add(status_of(item));
  if (item.value("outdated", false)) add("outdated");
  if (item.value("version", 1) > 1) add(fmt("version {}", to_line(item["version"])));
  if (item["flagged"] == true) add("flagged");
  if (item.value("written_by_model", false)) add("written by a model");
  add(text_at(item, "title"));
  const std::string_view source = text_at(item, "source");
  const std::string file = Path(text_at(item, "source_ref")).filename().string();
  if (source != "user_stated" && known.empty())
    add(source == "universal" && !file.empty() ? file : source);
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

std::string way_to(const Json& hit, const Terminal& out) {
  const Json via = hit.value("via", Json());
  if (via.is_null()) return "";
  const std::string name = shortened(text_at(via, "name"), kTitleBytes);
  const std::string from(brief_id(text_at(via, "from")));
  std::string line = fmt("Via {}, named in {}", name, from);
  if (via["step"] == "alias") line = fmt("Via the other name {}", name);
  if (via["step"] == "link") line = fmt("Via [[{}]] in {}", name, from);
  return wrap(out.paint(line, Tone::faint), 2, out.width());
}

/// What has replaced it, and what contests it.
std::string objections_to(const Json& item, const Terminal& out) {
  std::string lines;
  for (const auto& [key, lead] :
       {std::pair("replaced_by", "Outdated by"), {"rivals", "Contested by"}}) {
    for (const Json& fact : item.value(key, Json::array())) {
      lines += wrap(fmt("{} {}",
                        out.paint(fmt("{} {} ({}):", lead, brief_id(text_at(fact, "id")),
                                      local_time(text_at(fact, "occurred_at")).substr(0, 10)),
                                  Tone::warning),
                        out.paint(shortened(text_at(fact, "text"), kExcerptBytes))),
                    2, out.width());
    }
  }
  return lines;
}

/// Of a fact or a procedure: labels and their values, of which some may be empty.
std::vector<std::pair<std::string, std::string>> particulars_of(const Json& item) {
  const auto names = [&](const char* key) { return item.value(key, std::vector<std::string>()); };
  const auto ids = [&](const char* key) {
    return join(names(key) | std::views::transform(
                                 [](const std::string& id) { return std::string(brief_id(id)); }),
                ", ");
  };
  if (text_at(item, "kind") == "procedure")
    return {{"Version", to_line(item.value("version", Json(1)))},
            {"To fill in", join(names("slots"), ", ")}};
  if (text_at(item, "kind") != "fact") return {};
  const std::string_view frame = text_at(item, "frame");
  std::string_view role = "stands alone";
  if (frame == "P") role = "updates an earlier fact";
  if (frame == "B") role = "links other facts";
  const double confidence = item.value("confidence", 1.0);
  return {
      {"Frame", fmt("{} ({})", frame, role)},
      {"Status", fmt("{}{}", status_of(item), item.value("confirmed", false) ? ", confirmed" : "")},
      {"Importance",
       std::string(text_at(item, "importance") == "normal" ? "" : text_at(item, "importance"))},
      {"Confidence", confidence < 1 ? fmt("{:.2f}", confidence) : ""},
      {"Worded by", std::string(text_at(item, "model"))},
      {"Topic", std::string(text_at(item, "topic") == "other" ? "" : text_at(item, "topic"))},
      {"Mentions", join(names("entities"), ", ")},
      {"Repeats", ids("restates")},
      {"Links", ids("links")}};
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
              2, out.width()) +
         way_to(item, out) + objections_to(item, out);
}

std::string render_whole(const Json& item, const Terminal& out, Tone tone) {
  std::string rows;
  for (const auto& [label, value] : particulars_of(item)) {
    if (!value.empty())
      rows += fmt("{} {}\n", out.paint(fmt("{:<13}", label), Tone::faint), out.paint(value));
  }
  return heading(item, out) + wrap(out.paint(trim(text_at(item, "text")), tone), 2, out.width()) +
         objections_to(item, out) + (rows.empty() ? "" : "\n" + rows);
}

}  // namespace keepstone
