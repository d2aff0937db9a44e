#include "cli/render_devices.h"

#include "base/text.h"
#include "cli/qr_code.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string what_it_holds(const Json& device) {
  const Json& classes = device["classes"];
  const Json& projects = device["projects"];
  const bool has_actuators = device["has_actuators"] == true;
  if (classes.empty() && projects.empty())
    return has_actuators ? "Has actuators, so it holds only shareable and public items."
                         : "Holds everything.";
  return fmt("Holds only {}items{}.{}", classes.empty() ? "" : listed_words(classes, " and ") + " ",
             projects.empty() ? "" : " of " + listed_words(projects),
             has_actuators ? " It has actuators, so none is private or restricted." : "");
}

std::string last_sync_of(const Json& contact, const Terminal& out) {
  std::string text;
  if (!contact["synced_at"].is_null()) text = fmt("Synced at {}.", text_at(contact, "synced_at"));
  if (const Json unsent = contact.value("unsent", Json()); unsent.is_number() && unsent != 0)
    text += fmt(" {} to send.", counted(unsent.get<std::int64_t>(), "event"));
  return indented(text, out) + indented(text_at(contact, "fault"), out, Tone::warning);
}

std::string one_device(const Json& device, const Terminal& out) {
  std::string text = fmt("{}  {}", out.paint(text_at(device, "name"), Tone::strong),
                         out.paint(text_at(device, "device"), Tone::id));
  if (device["current"] == true) text += "  (this device)";
  if (device["merger"] == true) text += "  (merger)";
  if (!device["address"].is_null()) text += fmt("  {}", text_at(device, "address"));
  if (device["revoked"] == false)
    return text + "\n" + indented(what_it_holds(device), out) + last_sync_of(device, out);
  text += "\n" + indented(fmt("Revoked. Its events count up to number {}. It keeps what it had.",
                              number_at(device, "last_seq")),
                          out, Tone::warning);
  if (number_at(device, "set_aside") == 0) return text;
  return text + indented(fmt("Set aside: {}. To accept them, run `keepstone device revoke {} "
                             "--last-seq {}`.",
                             counted(number_at(device, "set_aside"), "later event"),
                             text_at(device, "name"), number_at(device, "events") - 1),
                         out);
}

std::string one_browser(const Json& browser, const Terminal& out) {
  const std::string_view label = text_at(browser, "label");
  return fmt("{}  {}  (browser)\n", out.paint(label.empty() ? "A browser" : label, Tone::strong),
             out.paint(text_at(browser, "id"), Tone::id)) +
         indented(fmt("Holds nothing. Last used at {}.", text_at(browser, "used_at")), out);
}

std::string device_invitation(const Json& reply, const Terminal& out) {
  const bool is_known = !reply["address"].is_null();
  const std::string_view port = reply["port"].is_null() ? "PORT" : text_at(reply, "port");
  return fmt("On the other device, within ten minutes, run:\n\n  keepstone device join {} {}\n\n",
             is_known ? out.paint(text_at(reply, "address")) : fmt("HOST:{}", port),
             out.paint(text_at(reply, "code"), Tone::strong)) +
         paragraph(is_known ? "The code works once."
                            : "HOST is this machine's name or address. The code works once.",
                   out);
}

std::string phone_invitation(const Json& reply, const Terminal& out) {
  const std::string_view url = text_at(reply, "url");
  std::string text = draw_qr_code(url, out) + out.paint(url, Tone::strong) + "\n\n" +
                     paragraph(
                         "Open it on the phone within ten minutes. It works once, and signs that "
                         "browser in as you.",
                         out);
  if (reply["fingerprint"].is_null()) return text;
  return text +
         paragraph(
             "The phone will warn of the certificate. Go on only if its SHA-256 fingerprint is:",
             out) +
         out.paint(text_at(reply, "fingerprint"), Tone::id) + "\n";
}

std::string traffic(const Json& counts) {
  if (number_at(counts, "sent") + number_at(counts, "received") == 0) return "nothing new";
  return fmt("sent {}, received {}", counted(number_at(counts, "sent"), "event"),
             with_commas(number_at(counts, "received")));
}

}  // namespace

std::string render_device(const Json& reply, const Terminal& out) {
  if (reply.contains("url")) return phone_invitation(reply, out);
  if (reply["action"] == "invite") return device_invitation(reply, out);
  if (reply.contains("signed_out"))
    return fmt("Signed {} out.\n", out.paint(text_at(reply, "signed_out"), Tone::id));
  std::string text;
  if (reply["action"] == "join") {
    text = paragraph(fmt("This device has joined the mind '{}' as '{}': {}. `keepstone sync` "
                         "exchanges what is new, and `keepstone serve` keeps doing so.",
                         text_at(reply, "mind"), text_at(reply, "name"), traffic(reply)),
                     out) +
           "\n";
  }
  if (reply["devices"].empty())
    text += "This mind is on no other device. `keepstone device invite` pairs one.\n";
  for (const Json& device : reply["devices"]) text += one_device(device, out);
  if (const Json& database = reply["database"]; !database.is_null()) {
    text += fmt("{}  {}\n", out.paint("PostgreSQL", Tone::strong), text_at(database, "address")) +
            last_sync_of(database, out);
  }
  for (const Json& browser : reply["browsers"]) text += one_browser(browser, out);
  if (const std::int64_t elsewhere = number_at(reply, "elsewhere"))
    text += fmt("\nThe text of {} is on other devices only.\n", counted(elsewhere, "event"));
  return text;
}

std::string render_sync(const Json& reply, const Terminal& out) {
  if (reply.contains("stopped")) return "This device no longer calls that address.\n";
  std::string text;
  for (const Json& peer : reply["peers"])
    text += fmt("{}: {}.\n", out.paint(text_at(peer, "name"), Tone::strong), traffic(peer));
  return text;
}

}  // namespace keepstone
