#include "cli/render_timeline.h"

#include <algorithm>
#include <map>

#include "base/id.h"
#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostBars = 62;
constexpr std::int64_t kLongestBar = 24;

struct TimelineBar {
  std::int64_t items = 0;
  std::map<std::string, std::int64_t> sources;
};

/// By the first `length` characters of each day's date.
std::map<std::string, TimelineBar> bars_of(const Json& days, std::size_t length) {
  std::map<std::string, TimelineBar> bars;
  for (const Json& day : days) {
    TimelineBar& bar = bars[std::string(text_at(day, "day").substr(0, length))];
    bar.items += number_at(day, "items");
    for (const auto& [name, count] : day["sources"].items())
      bar.sources[name] += count.get<std::int64_t>();
  }
  return bars;
}

std::string chief_source(const TimelineBar& bar) {
  const auto chief =
      std::ranges::max_element(bar.sources, {}, [](const auto& source) { return source.second; });
  const std::string name = chief->first.empty() ? "no source" : chief->first;
  return bar.sources.size() == 1 ? name : fmt("{} and {} more", name, bar.sources.size() - 1);
}

std::string shares(const Json& counts) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> parts;
  for (const Json& entry : counts) {
    if (parts.size() == kMostNamed) {
      parts.push_back(fmt("and {} more", counts.size() - kMostNamed));
      break;
    }
    const std::string_view name = text_at(entry, "name");
    parts.push_back(
        fmt("{} {}", name.empty() ? "none" : name, with_commas(number_at(entry, "items"))));
  }
  return join(parts, ", ");
}

std::string charted_days(const Json& reply, const Terminal& out) {
  const Json& days = reply["days"];
  std::map<std::string, TimelineBar> bars;
  for (const std::string_view form : {"2026-03-04", "2026-03", "2026"}) {
    bars = bars_of(days, form.size());
    if (bars.size() <= kMostBars) break;
  }
  std::int64_t most = 1;
  for (const auto& [label, bar] : bars) most = std::max(most, bar.items);
  std::string text;
  for (const auto& [label, bar] : bars) {
    const std::int64_t length = ((bar.items * kLongestBar) + most - 1) / most;
    std::string drawn;
    for (std::int64_t i = 0; i < kLongestBar; ++i) drawn += i < length ? "█" : " ";
    text += fmt("{}  {:>{}}  {}  {}\n", label, with_commas(bar.items), with_commas(most).size(),
                out.paint(drawn, Tone::id), out.paint(chief_source(bar), Tone::faint));
  }
  if (!text.empty()) text += "\n";
  std::string total = counted(number_at(reply, "total"), "item");
  if (!days.empty()) total += ", over " + counted(std::ssize(days), "day");
  if (const std::int64_t undated = number_at(reply, "undated"))
    total += fmt("; {} undated", with_commas(undated));
  text += row("In all", total, out) + row("Sources", shares(reply["sources"]), out) +
          row("Projects", shares(reply["projects"]), out);
  if (bars.size() == days.size()) return text;
  return text + paragraph("For single days, narrow it with --since and --until.", out, Tone::faint);
}

std::string conversation_block(const Json& entry, const Terminal& out) {
  std::vector<std::string> about = {
      entry["last_at"].is_null() ? "undated" : local_time(text_at(entry, "last_at")),
      counted(number_at(entry, "items"), "item")};
  for (const char* key : {"source", "project"}) {
    if (!entry[key].is_null()) about.emplace_back(text_at(entry, key));
  }
  const std::string_view title = text_at(entry, "title");
  return wrap(fmt("{}  {}{}", out.paint(brief_id(text_at(entry["first"], "id")), Tone::id),
                  title.empty() ? "" : out.paint(collapse_space(title), Tone::strong) + "  ",
                  out.paint(join(about, " · "), Tone::faint)),
              0, out.width()) +
         wrap(out.paint(collapse_space(text_at(entry["first"], "text"))), 2, out.width());
}

std::string listed_conversations(const Json& reply, const Terminal& out) {
  std::vector<std::string> blocks;
  for (const Json& entry : reply["conversations"]) blocks.push_back(conversation_block(entry, out));
  if (blocks.empty()) return "No conversations.\n";
  std::string advice = "`keepstone show ID --around 20` opens one.";
  if (!reply["next_offset"].is_null())
    advice = fmt("{} of {}. For more, add --offset {}. {}", blocks.size(),
                 with_commas(number_at(reply, "total")), number_at(reply, "next_offset"), advice);
  return join(blocks, "\n") + "\n" + paragraph(advice, out, Tone::faint);
}

}  // namespace

std::string render_timeline(const Json& reply, const Terminal& out) {
  if (reply.contains("conversations")) return listed_conversations(reply, out);
  return number_at(reply, "total") == 0 ? "No items.\n" : charted_days(reply, out);
}

}  // namespace keepstone
