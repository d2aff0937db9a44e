#include "cli/render_facts.h"

#include "base/id.h"
#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string brief_ids(const Json& ids) {
  std::vector<std::string_view> brief;
  for (const Json& id : ids) brief.push_back(brief_id(id.get_ref<const std::string&>()));
  return join(brief, ", ");
}

std::string section(std::string_view heading, const std::string& body, const Terminal& out) {
  return body.empty() ? "" : "\n" + paragraph(heading, out, Tone::strong) + body;
}

std::string day_at(const Json& object, std::string_view key) {
  return text_at(object, key).empty() ? "" : local_time(text_at(object, key)).substr(0, 10);
}

std::string duration(std::int64_t seconds) {
  if (seconds < 120) return counted(seconds, "second");
  return seconds < 7200 ? counted(seconds / 60, "minute") : counted(seconds / 3600, "hour");
}

std::string spending(const Json& spent) {
  const std::int64_t tokens = number_at(spent, "input_tokens") + number_at(spent, "output_tokens");
  const std::int64_t remote = number_at(spent, "remote_tokens");
  if (tokens == 0) return "";
  if (remote == 0) return counted(tokens, "token") + ", all on this machine";
  return fmt("{}, {} of them remote{}", counted(tokens, "token"), with_commas(remote),
             spent["cost"].is_null() ? " (no price is set)"
                                     : fmt(", costing {:.2f}", spent["cost"].get<double>()));
}

std::string entry_of(std::string_view list, const Json& entry, const Terminal& out) {
  if (list == "contested") return excerpts(entry["facts"], out) + "\n";
  if (list == "proposals")
    return wrap(
        fmt("{}  {}{}", out.paint(brief_id(text_at(entry, "id")), Tone::id),
            out.paint(text_at(entry, "text")),
            entry["stale"] == true ? out.paint("  (from a former merger)", Tone::faint) : ""),
        0, out.width());
  if (list == "skipped")
    return render_excerpt(entry, out) +
           wrap(out.paint(text_at(entry, "reason"), Tone::warning), 2, out.width());
  if (list == "rejected") {
    return wrap(out.paint(text_at(entry, "text")), 0, out.width()) +
           wrap(fmt("{} Source: {}", out.paint(text_at(entry, "reason"), Tone::warning),
                    brief_ids(entry["sources"])),
                2, out.width());
  }
  return fmt("{}  {}  {}\n  {} read, {} accepted, {} rejected, {}\n",
             out.paint(brief_id(text_at(entry, "run")), Tone::id), local_time(text_at(entry, "at")),
             out.paint(entry["model"].is_null() ? "quotes" : text_at(entry, "model")),
             with_commas(number_at(entry, "read")), with_commas(number_at(entry, "accepted")),
             with_commas(number_at(entry, "rejected")),
             counted(number_at(entry, "pages"), "page")) +
         row("  Spent", spending(entry["spent"]), out);
}

}  // namespace

std::string render_remembered(const Json& reply, const Terminal& out) {
  const std::string id = out.paint(brief_id(text_at(reply, "id")), Tone::id);
  if (reply["outcome"] == "duplicate") return fmt("Known already, as {}.\n", id);
  std::string_view bearing = reply["outcome"] == "updated" ? ", replacing " : ", before ";
  if (reply["outcome"] == "contested") bearing = ", in conflict with ";
  return fmt("Remembered as {}{}{}{}.\n", id,
             reply["mind"] == "personal" ? "" : fmt(" in the mind '{}'", text_at(reply, "mind")),
             reply["related"].empty() ? "" : bearing, brief_ids(reply["related"]));
}

std::string render_fact(const Json& reply, const Terminal& out) {
  if (reply["action"] == "history") return excerpts(reply["history"], out);
  return fmt("It now stands as {}{}{}.\n", out.paint(brief_id(text_at(reply, "id")), Tone::id),
             reply["related"].empty() ? "" : ", replacing ", brief_ids(reply["related"]));
}

std::string render_check(const Json& reply, const Terminal& out) {
  const Tone against = reply["verdict"] == "contradicted" ? Tone::bad : Tone::warning;
  return wrap(fmt("{} ({:.2f}). {}",
                  out.paint(text_at(reply, "verdict"),
                            reply["verdict"] == "supported" ? Tone::good : against),
                  reply["score"].get<double>(), text_at(reply, "reason")),
              0, out.width()) +
         section("Evidence", excerpts(reply["evidence"], out), out);
}

std::string render_graph(const Json& reply, const Terminal& out) {
  const auto described = [&](const Json& node) {
    return fmt(
        "{}  {}\n", out.paint(text_at(node, "name"), Tone::id),
        out.paint(fmt("{}, {}", text_at(node, "sort"), counted(number_at(node, "facts"), "fact")),
                  Tone::faint));
  };
  std::string entities;
  for (const Json& node : reply["entities"]) entities += described(node);
  const bool is_map = reply.contains("links");
  if (entities.empty() && reply["entity"].is_null()) return "No entities.\n";
  if (reply["entity"].is_null() && !is_map) return entities;
  std::string edges;
  for (const Json& edge : reply["edges"]) {
    std::string when =
        edge["valid_from"].is_null() ? "undated" : "from " + day_at(edge, "valid_from");
    if (!edge["valid_to"].is_null()) when += " until " + day_at(edge, "valid_to");
    if (edge["status"] == "contested") when += ", contested";
    edges += fmt("{} → {} → {}  {}\n", out.paint(text_at(edge, "from")),
                 out.paint(text_at(edge, "relation"), Tone::strong), out.paint(text_at(edge, "to")),
                 out.paint(fmt("{}, {}", when, brief_id(text_at(edge, "id"))), Tone::faint));
  }
  if (is_map) {
    std::string links;
    for (const Json& link : reply["links"]) {
      const std::string strength =
          fmt("{} since {}", counted(number_at(link, "facts"), "fact"), day_at(link, "since"));
      links += fmt("{} ↔ {}  {}\n", out.paint(text_at(link, "from")),
                   out.paint(text_at(link, "to")), out.paint(strength, Tone::faint));
    }
    const std::string heading = fmt("Entities ({} of {})", reply["entities"].size(),
                                    with_commas(number_at(reply, "total")));
    return paragraph(heading, out, Tone::strong) + entities + section("Relations", edges, out) +
           section("Come up together", links, out);
  }
  return described(reply["entity"]) +
         row("Also called", listed_words(reply["entity"]["aliases"]), out) +
         section("Relations", edges, out) + section("Facts", excerpts(reply["facts"], out), out) +
         section("Comes up with", entities, out);
}

std::string render_entity(const Json& reply, const Terminal& out) {
  return fmt("Done. The entity is {}.\n", out.paint(text_at(reply, "name"), Tone::id));
}

std::string render_consolidated(const Json& reply, const Terminal& out) {
  const std::string model =
      row("Model", reply["model"].is_null() ? "none, so facts are quotes" : text_at(reply, "model"),
          out);
  const auto count = [&](std::string_view label, std::string_view key) {
    return row(label, number_at(reply, key) == 0 ? "" : with_commas(number_at(reply, key)), out);
  };
  if (reply["submitted"] == true) return "Submitted to the merger.\n";
  if (reply["dry_run"] == true) {
    const Json& estimate = reply["estimate"];
    return fmt("{} to read, in roughly {}.\n", counted(number_at(estimate, "episodes"), "episode"),
               duration(number_at(estimate, "seconds"))) +
           model + row("Would spend", spending(estimate), out);
  }
  return fmt("Read {}: {}, and {} written.\n", counted(number_at(reply, "read"), "episode"),
             counted(number_at(reply, "accepted"), "new fact"),
             counted(number_at(reply, "pages"), "page")) +
         count("Changes", "updated") + count("Repeats", "repeated") +
         count("Rejected", "rejected") + count("Still unread", "unread") + model +
         row("Spent", spending(reply["spent"]), out) +
         (reply["anchored"].is_null() ? "" : count("Anchors sent", "anchored"));
}

std::string render_review(const Json& reply, const Terminal& out) {
  const std::string_view list = text_at(reply, "what");
  if (reply["entries"].empty())
    return list.ends_with('s') ? fmt("No {}.\n", list) : fmt("Nothing is {}.\n", list);
  std::vector<std::string> entries;
  for (const Json& entry : reply["entries"]) entries.push_back(entry_of(list, entry, out));
  std::string text = join(entries, "\n");
  if (number_at(reply, "total") > std::ssize(entries))
    text += fmt("\n{} of {}. For the rest, add --all.\n", entries.size(),
                with_commas(number_at(reply, "total")));
  if (list == "proposals")
    return text + paragraph("`keepstone assistant accept ID` or `dismiss ID` settles one.", out,
                            Tone::faint);
  if (list != "contested") return text;
  return text + paragraph("`keepstone fact confirm ID` keeps that one and replaces the others.",
                          out, Tone::faint);
}

}  // namespace keepstone
