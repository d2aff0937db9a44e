#include "cli/render_audit.h"

#include "base/id.h"
#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string logged_ids(const Json& all, std::int64_t total) {
  constexpr std::int64_t kMostShown = 12;
  std::vector<std::string> ids;
  for (const Json& id : all) {
    if (std::ssize(ids) < kMostShown) ids.emplace_back(brief_id(id.get_ref<const std::string&>()));
  }
  if (total > kMostShown) ids.push_back(fmt("and {} more", with_commas(total - kMostShown)));
  return join(ids, " ");
}

/// Much as it was typed.
std::string logged_command(const Json& entry) {
  const Json& details = entry["details"];
  std::string text(text_at(entry, "operation"));
  for (const std::string_view word : {text_at(entry, "action"), text_at(details, "kind"),
                                      text_at(details, "setting"), text_at(entry, "about")}) {
    if (!word.empty()) text += fmt(" {}", word);
  }
  for (std::string option : details.value("options", std::vector<std::string>())) {
    std::ranges::replace(option, '_', '-');
    text += " --" + option;
  }
  if (!text_at(entry, "transport").empty()) text += fmt(" by {}", text_at(entry, "transport"));
  return entry["minds"].empty() ? text : fmt("{} in {}", text, listed_words(entry["minds"]));
}

std::string logged_details(const Json& details) {
  constexpr std::array<std::string_view, 6> kShownElsewhere = {"options", "kind",         "setting",
                                                               "items",   "before_first", "head"};
  std::vector<std::string> parts;
  for (const auto& [key, value] : details.items()) {
    if (std::ranges::contains(kShownElsewhere, key)) continue;
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_array()) text = listed_words(value, " ");
    if (value.is_number_float()) text = fmt("{:.4f}", value.get<double>());
    parts.push_back(fmt("{} {}", label, Id::parse(text) ? brief_id(text) : text));
  }
  return join(parts, ", ");
}

std::string log_entry(const Json& entry, const Terminal& out) {
  const std::string_view decision = text_at(entry, "decision");
  std::string ending = decision.empty() ? "" : fmt(": {}", decision);
  if (decision == "refused") ending += fmt(" ({})", text_at(entry, "outcome"));
  if (decision.empty() && entry["outcome"] != "ok")
    ending = fmt(": failed ({})", text_at(entry, "outcome"));
  const std::int64_t items = entry["details"].value("items", std::ssize(entry["ids"]));
  return fmt("{}  {}  {}{}\n", out.paint(local_time(text_at(entry, "at")), Tone::faint),
             out.paint(text_at(entry, "who"), Tone::id), out.paint(logged_command(entry)),
             out.paint(ending, entry["outcome"] == "ok" ? Tone::good : Tone::bad)) +
         indented(logged_ids(entry["ids"], items), out) +
         indented(logged_details(entry["details"]), out, Tone::faint);
}

std::string tokens_and_cost(const Json& spent) {
  std::string tokens = fmt("{} in, {} out", counted(spent["input_tokens"], "token"),
                           with_commas(spent["output_tokens"]));
  if (spent["remote_tokens"] == 0) return tokens;
  if (spent["cost"].is_null()) return tokens + ", not priced";
  return fmt("{}, cost {:.4f}", tokens, spent["cost"].get<double>());
}

std::string place_of_model(const Json& entry) {
  return entry["provider"].is_null() ? "on this machine" : fmt("at {}", text_at(entry, "provider"));
}

std::string model_call_entry(const Json& call, const Terminal& out) {
  std::string text = fmt(
      "{}  {}  {}{}\n", out.paint(local_time(text_at(call, "at")), Tone::faint),
      out.paint(text_at(call, "model"), Tone::id),
      out.paint(fmt("{} in {}", text_at(call, "purpose"), text_at(call, "mind"))),
      call["outcome"] == "ok" ? "" : out.paint(fmt(": {}", text_at(call, "outcome")), Tone::bad));
  if (call["input"].is_null())
    text += indented("Its text is restricted. --restricted shows it.", out);
  for (const auto& [label, key] : {std::pair("In: ", "input"), std::pair("Out:", "output")}) {
    if (!text_at(call, key).empty()) text += indented(fmt("{} {}", label, text_at(call, key)), out);
  }
  std::string facts = fmt("{}, {}", tokens_and_cost(call["spent"]), place_of_model(call));
  if (!call["sources"].empty())
    facts += ". From " + logged_ids(call["sources"], std::ssize(call["sources"]));
  return text + indented(facts, out, Tone::faint);
}

std::string inventory_entry(const Json& model, const Terminal& out) {
  std::string text = fmt(
      "{}  {}\n", out.paint(text_at(model, "name"), Tone::id),
      out.paint(fmt("{}, {}",
                    model["jobs"].empty() ? "no longer set" : listed_words(model["jobs"], " and "),
                    place_of_model(model))));
  if (!model["revision"].is_null())
    text += indented(fmt("Revision {}", text_at(model, "revision")), out, Tone::faint);
  if (model["calls"] != 0) {
    text +=
        indented(fmt("{}, the last on {}: {}", counted(model["calls"], "call"),
                     local_time(text_at(model, "last_called")), tokens_and_cost(model["spent"])),
                 out);
  }
  if (model["refused"] != 0)
    text += indented(
        fmt("{} held back by a consent or a budget", counted(model["refused"], "call")), out);
  return text;
}

std::string report_summary(const Json& reply, const Terminal& out) {
  Json gaps = Json::array();
  for (const Json& point : reply["entries"]) {
    if (point["status"] == "gap")
      gaps.push_back(fmt("{} Art. {}: {}", text_at(point, "law"), number_at(point, "article"),
                         text_at(point, "text")));
  }
  const auto with_status = [&](const char* status) {
    return std::ranges::count_if(reply["entries"],
                                 [&](const Json& point) { return point["status"] == status; });
  };
  return fmt("Wrote {} ({}).\n", out.paint(text_at(reply, "path"), Tone::strong),
             counted(reply["pages"], "page")) +
         paragraph(fmt("Of {}: {} with evidence, {} with nothing yet, {} outside the log, and {}{}",
                       counted(std::ssize(reply["entries"]), "point"), with_status("evidence"),
                       with_status("no_activity"), with_status("outside_the_log"),
                       counted(std::ssize(gaps), "gap"), gaps.empty() ? "." : ":"),
                   out) +
         bullets(gaps, out) +
         paragraph("The report is evidence, and makes no claim of legal compliance.", out,
                   Tone::faint);
}

}  // namespace

std::string render_audit(const Json& reply, const Terminal& out) {
  const std::string_view action = text_at(reply, "action");
  if (action == "report") return report_summary(reply, out);
  if (action == "erase") {
    return paragraph(
        fmt("{} Its entries {} under {}.",
            reply["dry_run"] == true ? "This would erase the name from the audit."
                                     : "The name is erased from the audit.",
            reply["dry_run"] == true ? "would stay" : "stay", listed_words(reply["pseudonyms"])),
        out);
  }
  std::string text;
  for (const Json& entry : reply["entries"]) {
    if (action == "list") text += log_entry(entry, out);
    if (action == "calls") text += model_call_entry(entry, out);
    if (action == "models") text += inventory_entry(entry, out);
  }
  if (const std::int64_t erased = number_at(reply, "erased_calls"); erased > 0)
    text += paragraph(fmt("Not counted: {}.", counted(erased, "erased call")), out, Tone::faint);
  if (!text.empty()) return text;
  if (action == "models") return "No model is set, and none was called.\n";
  return action == "calls" ? "No call to a language model was found.\n"
                           : "No such calls are in the log.\n";
}

}  // namespace keepstone
