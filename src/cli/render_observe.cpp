#include "cli/render_observe.h"

#include "base/text.h"
#include "cli/render_parts.h"

namespace keepstone {

std::string render_observe(const Json& reply, const Terminal& out) {
  const Json& excluded = reply["excluded"];
  const std::string exclusions =
      paragraph("Excluded applications: " + listed_words(excluded["applications"]), out) +
      paragraph("Excluded titles: " + listed_words(excluded["titles"]), out);
  if (reply.contains("purpose")) return paragraph(text_at(reply, "purpose"), out) + exclusions;

  std::string text =
      row("Windows", trim(fmt("{}. {}", text_at(reply, "state"), text_at(reply, "reason"))), out);
  if (reply["state"] == "observing") {
    const Json& active = reply["active"];
    text += row("Active",
                active.is_null()
                    ? "none, or one that is excluded"
                    : fmt("{}: {}", text_at(active, "application"), text_at(active, "title")),
                out);
    text += row("Tracked", counted(std::ssize(reply["windows"]), "window"), out);
  }
  const std::string_view action = text_at(reply, "action");
  return action == "status" || action.ends_with("clude") ? text + exclusions : text;
}

}  // namespace keepstone
