#include "cli/render_audit.h"

#include "base/id.h"
#include "base/text.h"
#include "cli/render_item.h"

namespace keepstone {

std::string render_audit(const Json& reply, const Terminal& out) {
  constexpr std::size_t kMostShown = 12;
  std::string text;
  for (const Json& entry : reply["entries"]) {
    text += fmt("{}  {}  {}{}\n", out.paint(local_time(text_at(entry, "at")), Tone::faint),
                out.paint(text_at(entry, "who"), Tone::id),
                out.paint(fmt("{} by {}{}{}", text_at(entry, "operation"),
                              text_at(entry, "transport"), entry["minds"].empty() ? "" : " in ",
                              join(entry["minds"].get<std::vector<std::string>>(), ", "))),
                entry["outcome"] == "ok"
                    ? ""
                    : out.paint(fmt(": {}", text_at(entry, "outcome")), Tone::bad));
    std::vector<std::string> ids;
    for (const Json& id : entry["ids"]) {
      if (ids.size() < kMostShown) ids.emplace_back(brief_id(id.get_ref<const std::string&>()));
    }
    if (entry["ids"].size() > kMostShown)
      ids.push_back(fmt("and {} more", entry["ids"].size() - kMostShown));
    if (!ids.empty()) text += wrap(join(ids, " "), 2, out.width());
  }
  return text.empty() ? "No calls by agents or tokens.\n" : text;
}

}  // namespace keepstone
