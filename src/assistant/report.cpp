#include "assistant/report.h"

#include "assistant/conversation.h"
#include "assistant/wording.h"
#include "recall/material.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostInAReport = 40;
constexpr std::size_t kLongestReportLine = 600;

}  // namespace

Result<Deed> write_report(const Assistant& assistant, const std::string& topic,
                          const Item& request) {
  Mind& mind = assistant.mind;
  const Inquiry inquiry =
      TRY(inquire(mind, topic, assistant.now(), assistant.judges.embedder, assistant.task));
  const Reach reach{.is_known = [&](const Item& item) {
    return item.id() == request.id() || item.row.kind == Kind::tool;
  }};
  Material material = TRY(gather_material(mind, Scope::automatic(), inquiry,
                                          {.count = kMostInAReport,
                                           .filter = {.without_source = std::string(kEchoSource)},
                                           .bar = Bar::unasked},
                                          reach, assistant.task));
  if (material.is_empty()) return fail(Errc::not_found, "Memory holds nothing on that.");

  Deed deed{.output = fmt("# Report: {}\n", topic)};
  const auto add = [&](const Item& item, std::string_view words) {
    const auto remarks = material.remarks.find(item.id());
    const bool is_outdated = remarks != material.remarks.end() && !remarks->second.outdated.empty();
    const std::string_view speaker =
        role_of(item.body) == Role::assistant ? "An assistant" : speaker_of(item.body);
    deed.output +=
        fmt("- {}{}: {}{}{} [{}]\n",
            item.body.occurred_at ? format_local(*item.body.occurred_at).substr(0, 10) : "Undated",
            is_outdated ? " (since changed)" : "", speaker, speaker.empty() ? "" : ": ",
            clipped(words, kLongestReportLine), item.id().brief());
    deed.rests_on.push_back(item.id());
  };
  material.knowledge.append_range(material.procedures);
  if (!material.knowledge.empty()) deed.output += "\n## What is known\n\n";
  for (const Item& item : material.knowledge) add(item, item.text());
  if (!material.episodes.empty()) deed.output += "\n## What was said and noted\n\n";
  std::ranges::stable_sort(material.episodes, {},
                           [](const Episode& episode) { return episode.item.body.occurred_at; });
  for (const Episode& episode : material.episodes)
    add(episode.item, episode.extract.part.of(episode.item.text()));
  deed.account = fmt("I wrote a report from {}. `keepstone save ID FILE` puts it in a file.",
                     counted(std::ssize(deed.rests_on), "item"));
  return deed;
}

}  // namespace keepstone
