#include "cli/render_vault.h"

#include "base/text.h"
#include "base/time.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string time_ago(std::int64_t seconds) {
  const Time age = seconds * kSecond;
  if (age < kMinute) return "just now";
  if (age < 2 * kHour) return counted(age / kMinute, "minute") + " ago";
  return (age < 2 * kDay ? counted(age / kHour, "hour") : counted(age / kDay, "day")) + " ago";
}

std::string registered_folders(const Json& backups, const Terminal& out) {
  if (backups.empty()) return "No backup is registered. `keepstone backup DIR` makes one.\n";
  std::string text;
  for (const Json& backup : backups) {
    text +=
        out.paint(text_at(backup, "path"), Tone::id) +
        (backup["reachable"] == true ? "" : " " + out.paint("(cannot be reached)", Tone::warning)) +
        "\n";
    for (const Json& mind : backup["minds"]) {
      text += fmt("  {}: {}\n", text_at(mind, "mind"),
                  mind["proven_at"].is_null()
                      ? "not yet proven to restore"
                      : "proven to restore " + time_ago(number_at(mind, "proven_seconds_ago")));
    }
  }
  return text;
}

std::string what_is_replaced(const Json& replaces) {
  if (replaces.is_null()) return "";
  if (replaces["events_lost"].is_null())
    return " It replaces the mind of that name, with whatever only that one holds.";
  const std::int64_t lost = number_at(replaces, "events_lost");
  if (replaces["same_mind"] == false)
    return fmt(" It replaces another mind of that name, and its {}.", counted(lost, "event"));
  return lost == 0
             ? " It replaces the mind of that name, which has nothing newer."
             : fmt(" It replaces the mind of that name, and its {}.", counted(lost, "newer event"));
}

}  // namespace

std::string render_pending(const Json& reply, const Terminal& out) {
  if (reply["pending"].empty()) return "";
  return paragraph("Pending", out, Tone::warning) + bullets(reply["pending"], out);
}

std::string last_proven_restore(const Json& reply) {
  if (reply["backups"].empty()) return "none; `keepstone backup DIR` makes one";
  std::optional<std::int64_t> youngest;
  for (const Json& backup : reply["backups"]) {
    for (const Json& mind : backup["minds"]) {
      if (mind["proven_at"].is_null()) continue;
      youngest = std::min(youngest.value_or(INT64_MAX), number_at(mind, "proven_seconds_ago"));
    }
  }
  return youngest ? "proven to restore " + time_ago(*youngest)
                  : "not yet proven to restore; run `keepstone backup`";
}

std::string render_export(const Json& reply, const Terminal& out) {
  return paragraph(fmt("Exported {} of the mind '{}' to {} ({}, {}). Start at its README.md.",
                       counted(number_at(reply, "items"), "item"), text_at(reply, "mind"),
                       text_at(reply, "path"), counted(number_at(reply, "files"), "file"),
                       format_size(number_at(reply, "bytes"))),
                   out);
}

std::string render_backup(const Json& reply, const Terminal& out) {
  std::string text;
  for (const Json& done : reply["backed_up"]) {
    text += paragraph(fmt("Backed up the mind '{}' to {}: {}, {} new.", text_at(done, "mind"),
                          text_at(done, "path"), counted(number_at(done, "events"), "event"),
                          with_commas(number_at(done, "added"))),
                      out);
    if (done["proven"] == false) continue;
    const std::int64_t questions = number_at(done, "questions");
    text += paragraph(fmt("A trial restore verified{}.",
                          questions == 0 ? ""
                                         : fmt(", and answered {} as the mind does",
                                               counted(questions, "question"))),
                      out, Tone::good);
  }
  if (text.empty() && !reply.contains("error")) text = registered_folders(reply["backups"], out);
  return text + render_pending(reply, out);
}

std::string render_restore(const Json& reply, const Terminal& out) {
  const bool is_dry_run = reply["dry_run"] == true;
  std::string text;
  for (const Json& mind : reply["minds"]) {
    if (!is_dry_run && mind["restored"] == false) continue;
    const std::int64_t erased = number_at(mind, "erased");
    text += paragraph(
        fmt("{} the mind '{}' from its {} of {}: {}.{}{}",
            is_dry_run ? "This would restore" : "Restored and verified", text_at(mind, "mind"),
            text_at(reply, "from"), text_at(mind, "made_at"),
            counted(number_at(mind, "events"), "event"),
            erased == 0 ? ""
                        : fmt(" Left out the text of {}, forgotten since.", with_commas(erased)),
            what_is_replaced(mind["replaces"])),
        out);
  }
  return text + render_pending(reply, out);
}

}  // namespace keepstone
