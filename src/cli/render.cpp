#include "cli/render.h"

#include <array>

#include "base/id.h"
#include "base/text.h"
#include "cli/chat_offer.h"
#include "cli/chat_voice.h"
#include "cli/render_access.h"
#include "cli/render_assistant.h"
#include "cli/render_audit.h"
#include "cli/render_bodies.h"
#include "cli/render_devices.h"
#include "cli/render_facts.h"
#include "cli/render_identity.h"
#include "cli/render_item.h"
#include "cli/render_observe.h"
#include "cli/render_parts.h"
#include "cli/render_proofs.h"
#include "cli/render_recall.h"
#include "cli/render_timeline.h"
#include "cli/render_vault.h"
#include "cli/render_wiki.h"

namespace keepstone {
namespace {

std::string imported(const Json& reply, const Terminal& out) {
  std::string text;
  for (const Json& project : reply.value("projects", Json::array())) {
    text += fmt("{} → {}\n", render_project(project, out),
                out.paint(text_at(project, project["mind"].is_null() ? "choice" : "mind")));
  }
  std::vector<std::string> sources;
  for (const auto& [source, count] : reply["sources"].items())
    sources.push_back(fmt("{} {}", with_commas(count), source));
  std::string summary = fmt("{} {}", reply["dry_run"] == true ? "Would add" : "Added",
                            counted(number_at(reply, "added"), "item"));
  if (!sources.empty()) summary += fmt(" ({})", join(sources, ", "));
  if (!reply["import"].is_null())
    summary += fmt(", as import {}", brief_id(text_at(reply, "import")));
  summary += ".";
  for (const auto& [key, label] :
       std::to_array<std::pair<const char*, const char*>>({{"updated", "New versions"},
                                                           {"readmitted", "Forgotten before"},
                                                           {"unchanged", "Already stored"},
                                                           {"skipped", "Skipped"},
                                                           {"files_left_out", "Files not read"}})) {
    if (const std::int64_t count = number_at(reply, key))
      summary += fmt(" {}: {}.", label, with_commas(count));
  }
  text += paragraph(summary, out);
  if (reply["warnings"].empty()) return text;
  return text + paragraph("Warnings", out, Tone::warning) + bullets(reply["warnings"], out);
}

std::string unflagged(const Json& reply, const Terminal& /*out*/) {
  return fmt("Cleared {}.\n", counted(std::ssize(reply["cleared"]), "item"));
}

std::string saved(const Json& reply, const Terminal& out) {
  return paragraph(
      fmt("Wrote {} to {}.", format_size(number_at(reply, "bytes")), text_at(reply, "path")), out);
}

std::string context(const Json& reply, const Terminal& out) {
  return out.paint(text_at(reply, "text"));
}

std::string shown(const Json& reply, const Terminal& out) {
  const bool has_neighbours = !reply["before"].empty() || !reply["after"].empty();
  std::string text;
  for (const Json& item : reply["before"]) text += render_whole(item, out) + "\n";
  text += render_whole(reply, out, has_neighbours ? Tone::strong : Tone::plain) + "\n";
  for (const Json& item : reply["after"]) text += render_whole(item, out) + "\n";
  if (!reply["evidence"].empty()) {
    text += paragraph("Rests on", out, Tone::strong) + excerpts(reply["evidence"], out) + "\n";
  }
  for (const Json& id : reply.value("supersedes", Json::array())) {
    text += row("Replaces", brief_id(id.get_ref<const std::string&>()), out);
  }
  return text + row("True until", text_at(reply, "valid_to"), out) +
         row("Conversation", brief_id(text_at(reply, "conversation")), out) +
         row("Import", brief_id(text_at(reply, "import")), out) +
         row("From", text_at(reply, "source_ref"), out) +
         row("Stored", text_at(reply, "recorded_at"), out);
}

std::string listed(const Json& reply, const Terminal& out) {
  if (reply["items"].empty()) return "No items.\n";
  std::string text = excerpts(reply["items"], out);
  if (reply["next_offset"].is_null()) return text;
  return text + "\n" +
         paragraph(fmt("{} of {}. For more, add --offset {} or --all.",
                       with_commas(std::ssize(reply["items"])),
                       with_commas(number_at(reply, "total")), number_at(reply, "next_offset")),
                   out, Tone::faint);
}

std::string forgotten(const Json& reply, const Terminal& out) {
  const std::int64_t count = std::ssize(reply["erased"]);
  const std::int64_t titles = number_at(reply, "titles");
  if (count + titles == 0) return render_pending(reply, out);
  std::string what = counted(count, "item");
  if (const std::int64_t derived = number_at(reply, "derived")) {
    what += fmt(" ({} for resting on another)", with_commas(derived));
  }
  if (titles > 0) what += " and " + counted(titles, "conversation title");
  if (reply["dry_run"] == true) {
    std::string text = excerpts(reply["preview"], out);
    if (!reply["next_offset"].is_null()) {
      const std::int64_t next = number_at(reply, "next_offset");
      text += fmt("\nAnd {} more. `--dry-run --offset {}` shows the next.\n",
                  with_commas(number_at(reply, "preview_total") - next), next);
    }
    return text + (text.empty() ? "" : "\n") +
           paragraph(fmt("This would forget {}.", what), out, Tone::strong);
  }
  std::string text = paragraph(fmt("Forgot {}.", what), out);
  if (!reply["source_files"].empty())
    text +=
        paragraph("Your own files still hold the text:", out) + bullets(reply["source_files"], out);
  if (const Json exports = reply.value("exports", Json()); !exports.empty())
    text += paragraph("Your exports may too:", out) + bullets(exports, out);
  return text + render_pending(reply, out);
}

std::string status(const Json& reply, const Terminal& out) {
  const Json& counts = reply["counts"];
  const Json& model = reply["models"]["embedding"];
  std::vector<std::string> holds;
  for (const char* noun : {"message", "conversation", "tool", "document", "fact", "procedure"}) {
    if (const std::int64_t count = number_at(counts, fmt("{}s", noun)))
      holds.push_back(counted(count, noun == std::string_view("tool") ? "tool run" : noun));
  }
  return row("Mind", fmt("{} ({})", text_at(reply, "mind"), format_size(number_at(reply, "bytes"))),
             out) +
         row("File", text_at(reply, "path"), out) +
         row("Holds", holds.empty() ? "nothing" : join(holds, ", "), out) +
         row("Recall", text_at(reply, "mode"), out) +
         row("Model",
             fmt("{}{}", text_at(model, "name"), model["ready"] == true ? "" : " (not ready)"),
             out) +
         row("Embedded",
             fmt("{} of {}", with_commas(number_at(counts, "embedded")),
                 counted(number_at(counts, "passages"), "passage")),
             out) +
         row("Backup", last_proven_restore(reply), out) +
         row("Windows", text_at(reply, "observe") == "off" ? "" : text_at(reply, "observe"), out) +
         render_pending(reply, out);
}

std::string rebuilt(const Json& reply, const Terminal& /*out*/) {
  return fmt("Rebuilt {} from {}, and embedded {}.\n", counted(number_at(reply, "items"), "item"),
             counted(number_at(reply, "events"), "event"),
             counted(number_at(reply, "embedded"), "passage"));
}

std::string embedded(const Json& reply, const Terminal& out) {
  const std::int64_t count = number_at(reply, "embedded");
  if (count == 0) return "Nothing was waiting to be embedded.\n";
  return paragraph(fmt("Embedded {} with {}.", counted(count, "passage"), text_at(reply, "model")),
                   out);
}

std::string models(const Json& reply, const Terminal& out) {
  std::string text;
  for (const Json& model : reply["models"]) {
    text += fmt("{}\n  {}. {}{}\n", out.paint(text_at(model, "name"), Tone::id),
                text_at(model, "about"), format_size(number_at(model, "bytes")),
                model["downloaded"] == true ? ", " + out.paint("downloaded", Tone::good) : "");
  }
  return text + "\n" + row("Embeds", text_at(reply, "embedding"), out) +
         row("Reranks", text_at(reply, "reranking"), out) +
         row("Kept in", text_at(reply, "folder"), out);
}

std::string settings(const Json& reply, const Terminal& out) {
  if (const auto value = reply.find("value"); value != reply.end()) {
    return out.paint(value->is_string() ? value->get<std::string>() : to_line(*value)) + "\n";
  }
  std::string text;
  for (const Json& setting : reply["settings"]) {
    const std::string about =
        fmt("# {}{}", text_at(setting, "about"), setting["is_default"] == true ? " (default)" : "");
    text += fmt("{}\n{} = {}\n", out.paint(about, Tone::faint),
                out.paint(text_at(setting, "key"), Tone::id), out.paint(to_line(setting["value"])));
  }
  return text + out.paint(fmt("# In {}\n", text_at(reply, "path")), Tone::faint);
}

std::string recorded(const Json& reply, const Terminal& /*out*/) {
  return fmt("Recorded {}.\n", counted(number_at(reply, "added"), "message"));
}

std::string classified(const Json& reply, const Terminal& /*out*/) {
  const std::int64_t derived = number_at(reply, "derived");
  return fmt("{} {} {}{}.\n", reply["dry_run"] == true ? "This would make" : "Made",
             counted(std::ssize(reply["items"]), "item"), text_at(reply, "privacy"),
             derived > 0 ? fmt(", and {} more for resting on those", with_commas(derived)) : "");
}

std::string moved(const Json& reply, const Terminal& out) {
  const Json& copies = reply["copies"];
  return fmt("{} {} to the mind '{}'{}.\n", reply["dry_run"] == true ? "This would move" : "Moved",
             counted(std::ssize(reply["items"]), "item"), text_at(reply, "to"),
             copies.size() == 1
                 ? ", as " + out.paint(brief_id(copies[0].get_ref<const std::string&>()), Tone::id)
                 : "") +
         render_pending(reply, out);
}

std::string promoted(const Json& reply, const Terminal& out) {
  const std::string mind = fmt("the {} mind '{}'", text_at(reply, "scope"), text_at(reply, "to"));
  if (reply["dry_run"] == true)
    return render_whole(reply["procedure"], out) + fmt("\nThis would be copied to {}.\n", mind);
  return fmt("Promoted to {}, as {}.\n", mind,
             out.paint(brief_id(text_at(reply, "copy")), Tone::id));
}

std::string paused(const Json& reply, const Terminal& /*out*/) {
  return reply["paused"] == true
             ? "Paused. Nothing from agents is recorded until `keepstone resume`.\n"
             : "Recording.\n";
}

struct Renderer {
  std::string_view operation;
  std::string (*render)(const Json&, const Terminal&);
};

constexpr auto kRenderers = std::to_array<Renderer>({{"import", imported},
                                                     {"device", render_device},
                                                     {"sync", render_sync},
                                                     {"body", render_body},
                                                     {"remember", render_remembered},
                                                     {"fact", render_fact},
                                                     {"check", render_check},
                                                     {"graph", render_graph},
                                                     {"entity", render_entity},
                                                     {"consolidate", render_consolidated},
                                                     {"review", render_review},
                                                     {"recall", render_recall},
                                                     {"context", context},
                                                     {"show", shown},
                                                     {"list", listed},
                                                     {"timeline", render_timeline},
                                                     {"forget", forgotten},
                                                     {"unflag", unflagged},
                                                     {"save", saved},
                                                     {"status", status},
                                                     {"verify", render_verified},
                                                     {"prove", render_proof},
                                                     {"anchor", render_anchor},
                                                     {"export", render_export},
                                                     {"backup", render_backup},
                                                     {"restore", render_restore},
                                                     {"rebuild", rebuilt},
                                                     {"embed", embedded},
                                                     {"models", models},
                                                     {"chat", render_chat},
                                                     {"trace", render_trace},
                                                     {"plan", render_plans},
                                                     {"assistant", render_assistant},
                                                     {"continuity", render_continuity},
                                                     {"chatmodel", render_chatmodel},
                                                     {"voice", render_voice},
                                                     {"config", settings},
                                                     {"upload", imported},
                                                     {"record", recorded},
                                                     {"wiki", render_wiki},
                                                     {"classify", classified},
                                                     {"move", moved},
                                                     {"promote", promoted},
                                                     {"observe", render_observe},
                                                     {"pause", paused},
                                                     {"resume", paused},
                                                     {"mind", render_minds},
                                                     {"connect", render_connect},
                                                     {"token", render_token},
                                                     {"signin", render_signin},
                                                     {"consent", render_consent},
                                                     {"audit", render_audit},
                                                     {"identity", render_identity},
                                                     {"service", render_service}});

}  // namespace

std::string render(std::string_view operation, const Json& reply, const Terminal& out) {
  const auto* renderer = std::ranges::find(kRenderers, operation, &Renderer::operation);
  invariant(renderer != kRenderers.end());
  return renderer->render(reply, out);
}

std::string render_project(const Json& project, const Terminal& out) {
  return fmt("{} ({}; {})", out.paint(text_at(project, "project"), Tone::id),
             listed_words(project["agents"]), counted(number_at(project, "files"), "file"));
}

}  // namespace keepstone
