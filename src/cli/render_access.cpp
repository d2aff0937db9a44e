#include "cli/render_access.h"

#include <ranges>

#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string differences(const Json& changes, const Terminal& out) {
  std::string text;
  for (const Json& change : changes) {
    text += fmt("  {}\n", out.paint(text_at(change, "path"), Tone::strong));
    for (const auto part : std::views::split(text_at(change, "difference"), '\n')) {
      const std::string_view line(part);
      if (!line.empty())
        text += fmt("    {}\n", out.paint(line, line.starts_with('+') ? Tone::good : Tone::bad));
    }
  }
  return text;
}

std::string rights_of(const Json& grant) {
  const std::string_view privacy = text_at(grant, "privacy");
  return fmt("Scope {}, in {}. Reads {} items{}", text_at(grant, "scope"),
             grant["minds"].empty() ? "no mind" : listed_words(grant["minds"]), privacy,
             privacy == "public" ? " only" : " and more open ones");
}

std::string terms_of(const Json& agent, const Terminal& out) {
  const Json& counts = agent["items_by_privacy"];
  std::string text =
      indented(fmt("{}: {} now. (With --privacy private, {}; shareable, {}; public, {}.)",
                   rights_of(agent), with_commas(agent["items"]), with_commas(counts["private"]),
                   with_commas(counts["shareable"]), with_commas(counts["public"])),
               out);
  if (agent["hooks"] == true)
    text += indented(fmt("Memory is added to its prompts, and its sessions are {}recorded.",
                         agent["scope"] == "read" ? "not " : ""),
                     out);
  const std::string_view provider = text_at(agent, "provider");
  if (provider.empty()) return text;
  return text +
         indented(
             fmt("What it reads may reach its cloud ({}). Connecting records your consent to that.",
                 provider),
             out, Tone::warning);
}

std::string protection_of(const Json& mind) {
  std::string ways = listed_words(mind["unlocked_by"]);
  std::ranges::replace(ways, '_', ' ');
  return fmt("Encrypted. Unlocked by: {}{}recovery key", ways, ways.empty() ? "" : ", ");
}

std::string outcome_for_mind(const Json& reply, const Terminal& out) {
  const std::string_view action = text_at(reply, "action");
  const bool is_dry_run = reply["dry_run"] == true;
  if (reply.contains("recovery_key")) {
    return fmt("\nRecovery key: {}\n", out.paint(text_at(reply, "recovery_key"), Tone::strong)) +
           indented(
               fmt("Keep it away from this machine: it is not shown again. It works wherever a "
                   "passphrase does.{}",
                   action == "rekey" ? " The one before no longer does." : ""),
               out);
  }
  if (action == "passphrase") return "The passphrase is set. The recovery key stays the same.\n";
  if (action == "decrypt")
    return is_dry_run ? "This would let anyone who has its files read it.\n" : "Decrypted.\n";
  if (action != "remove") return "";
  if (is_dry_run) return "This would delete it for good, from every registered backup too.\n";
  std::string text = reply["pending"].empty() ? "Deleted.\n" : "Deleted here. Still pending:\n";
  for (const Json& pending : reply["pending"])
    text += indented(pending.get<std::string>(), out, Tone::warning);
  return text;
}

}  // namespace

std::string render_minds(const Json& reply, const Terminal& out) {
  if (reply["minds"].empty() && reply["action"] == "list")
    return "No minds yet. `keepstone import` or `keepstone remember` makes the first.\n";
  std::string text;
  for (const Json& mind : reply["minds"]) {
    const char* obstacle = mind["locked"] == true ? "locked" : "cannot be opened";
    text += fmt("{}  {}\n", out.paint(text_at(mind, "name"), Tone::id),
                mind["items"].is_null()
                    ? obstacle
                    : fmt("{}, {}", text_at(mind, "scope"), counted(mind["items"], "item")));
    if (mind["encrypted"] == true) text += indented(protection_of(mind), out);
    if (!mind["folders"].empty())
      text += indented("Folders: " + listed_words(mind["folders"]), out);
    if (!mind["granted_to"].empty())
      text += indented("Granted to: " + listed_words(mind["granted_to"]), out);
  }
  return text + outcome_for_mind(reply, out);
}

std::string render_connect(const Json& reply, const Terminal& out) {
  const bool is_dry_run = reply["dry_run"] == true;
  const bool is_undo = reply["undo"] == true;
  std::vector<std::string> blocks;
  for (const Json& agent : reply["agents"]) {
    const std::string title = out.paint(text_at(agent, "title"), Tone::id);
    std::string text = is_dry_run
                           ? title + "\n"
                           : fmt("{} is {}.\n", title, is_undo ? "disconnected" : "connected");
    if (is_dry_run) text += differences(agent["changes"], out);
    for (const Json& change : is_dry_run ? Json::array() : agent["changes"])
      text += indented(fmt("Changed {}", text_at(change, "path")), out, Tone::faint);
    if (!is_undo) text += terms_of(agent, out);
    if (!is_undo && !is_dry_run) text += indented(text_at(agent, "next_step"), out, Tone::strong);
    blocks.push_back(std::move(text));
  }
  if (is_dry_run && !is_undo)
    blocks.emplace_back(
        "To choose, name an agent and add --minds, --privacy, --scope or --no-hooks.\n");
  return join(blocks, "\n");
}

std::string render_token(const Json& reply, const Terminal& out) {
  if (reply.contains("revoked")) return fmt("Revoked {}.\n", out.paint(text_at(reply, "revoked")));
  if (reply.contains("token")) {
    // So that $(keepstone token create NAME) is the token.
    if (!out.is_interactive()) return fmt("{}\n", text_at(reply, "token"));
    return fmt("{}\n", out.paint(text_at(reply, "token"), Tone::strong)) +
           indented(fmt("{}: {} now. Copy it: it is not shown again.", rights_of(reply),
                        with_commas(reply["items"])),
                    out);
  }
  std::string text;
  for (const Json& grant : reply["grants"]) {
    text += fmt("{}  {}\n", out.paint(text_at(grant, "name"), Tone::id),
                out.paint(fmt("{}, {}", grant["is_token"] == true ? "token" : "agent",
                              grant["used_at"].is_null()
                                  ? "never used"
                                  : "last used " + local_time(text_at(grant, "used_at"))),
                          Tone::faint));
    text += indented(
        fmt("{}. In the last hour it read {}{}.", rights_of(grant),
            with_commas(grant["read_in_last_hour"]),
            grant["budget"] == 0 ? "" : " of its budget of " + with_commas(grant["budget"])),
        out);
    if (!grant["provider"].is_null())
      text += indented(
          fmt("Only as far as each mind's cloud consent for {} goes.", text_at(grant, "provider")),
          out);
  }
  return text.empty() ? "No tokens, and no connected agents.\n" : text;
}

std::string render_signin(const Json& reply, const Terminal& out) {
  if (reply.contains("revoked"))
    return fmt("Signed {} out.\n", out.paint(text_at(reply, "revoked"), Tone::id));
  if (reply.contains("url")) {
    std::string link = fmt("{}\n", out.paint(text_at(reply, "url"), Tone::strong));
    if (!out.is_interactive()) return link;
    return link + indented("It signs one browser in as you, within ten minutes.", out);
  }
  std::string text;
  for (const Json& browser : reply["browsers"]) {
    text += fmt("{}  {}\n", out.paint(text_at(browser, "id"), Tone::id),
                out.paint(text_at(browser, "label")));
    text +=
        indented(fmt("Signed in {}, last used {}.", local_time(text_at(browser, "signed_in_at")),
                     local_time(text_at(browser, "used_at"))),
                 out);
  }
  return text.empty() ? "No browser is signed in.\n" : text;
}

std::string render_consent(const Json& reply, const Terminal& out) {
  std::string text;
  for (const Json& consent : reply["consents"]) {
    const std::string_view kind = text_at(consent, "kind");
    std::string state = consent["given"] == true ? "granted" : "withdrawn";
    if (consent["given"] == true && (kind == "cloud" || kind == "use"))
      state += fmt(" down to {}", text_at(consent, "privacy"));
    text += fmt("{} for {}: {}, {}\n", out.paint(kind, Tone::id),
                consent["for"] == "*" ? "all" : out.paint(text_at(consent, "for")), state,
                local_time(text_at(consent, "at")));
    if (!text_at(consent, "purpose").empty()) text += indented(text_at(consent, "purpose"), out);
  }
  return text + out.paint(fmt("In the mind '{}', unless listed: storage and use are granted; cloud "
                              "and sensors are not.\n",
                              text_at(reply, "mind")),
                          Tone::faint);
}

std::string render_service(const Json& reply, const Terminal& out) {
  if (reply["dry_run"] == true && reply["changes"].empty()) return "Nothing would change.\n";
  if (reply["dry_run"] == true) return "This would change:\n" + differences(reply["changes"], out);
  std::string text;
  for (const Json& change : reply["changes"])
    text += fmt("{} {}\n", reply["action"] == "remove" ? "Removed" : "Wrote",
                out.paint(text_at(change, "path")));
  for (const Json& job : reply["jobs"]) {
    text += fmt("{} runs every {}, and {}.\n", out.paint(text_at(job, "name"), Tone::id),
                counted(job["every_minutes"], "minute"),
                job["done_at"].is_null() ? "has not run yet"
                                         : "last ran on " + local_time(text_at(job, "done_at")));
  }
  if (text.empty()) text = "Nothing is scheduled. `keepstone service install` sets it up.\n";
  if (reply["action"] == "status")
    text += fmt("The server is {}running.\n", reply["serving"] == true ? "" : "not ");
  return text;
}

}  // namespace keepstone
