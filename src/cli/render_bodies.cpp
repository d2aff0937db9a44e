#include "cli/render_bodies.h"

#include "base/text.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string spelled_numbers(const Json& numbers) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : numbers.items())
    pairs.push_back(fmt("{}={}", name, value.get<double>()));
  return join(pairs, ", ");
}

std::string body_row(std::string_view label, std::string_view value, const Terminal& out) {
  return value.empty() ? "" : "  " + row(label, value, out);
}

std::string rights_of_body(const Json& body) {
  const std::string_view state = text_at(body, "state");
  if (state == "revoked") return "Revoked, so it has no rights.";
  if (state == "undeclared") return "No sensors or actuators.";
  if (state == "validated") return fmt("Validated at {}.", text_at(body, "validated_at"));
  const std::string_view lack =
      state == "changed" ? "Changed since it was validated" : "Not validated";
  if (body["stop_tested_at"].is_null())
    return fmt("{}, so it has no rights. Next, try `keepstone body stop` on it.", lack);
  return fmt("{}, so it has no rights until `keepstone body validate {}`.", lack,
             text_at(body, "name"));
}

std::string one_body(const Json& body, bool is_to_validate, const Terminal& out) {
  std::string text = fmt("{}  {}{}\n", out.paint(text_at(body, "name"), Tone::strong),
                         out.paint(text_at(body, "device"), Tone::id),
                         body["current"] == true ? "  (this device)" : "");
  if (body["stopped"] == true) {
    text += wrap(out.paint(fmt("Stopped, from {}.", listed_words(body["stopped_by"])), Tone::bad),
                 2, out.width());
  }
  if (!is_to_validate) text += wrap(out.paint(rights_of_body(body)), 2, out.width());
  text += body_row("Profile", text_at(body, "profile"), out);
  text += body_row("Sensors", listed_words(body["sensors"]), out);
  for (const Json& actuator : body["actuators"]) {
    text += body_row(
        "Actuator",
        trim(fmt("{}: {} to {} {}", text_at(actuator, "name"), actuator["min"].get<double>(),
                 actuator["max"].get<double>(), text_at(actuator, "unit"))),
        out);
  }
  text += body_row("Calibration", spelled_numbers(body["calibration"]), out);
  text += body_row("Stop tried", text_at(body, "stop_tested_at"), out);
  if (!body.contains("skills")) return text;
  for (const auto& [name, parameters] : body["skills"].items())
    text += body_row(
        "Skill", parameters.empty() ? name : fmt("{}: {}", name, spelled_numbers(parameters)), out);
  return text;
}

}  // namespace

std::string render_body(const Json& reply, const Terminal& out) {
  if (reply.contains("allowed")) return reply["allowed"] == true ? "Allowed.\n" : "";
  if (reply["bodies"].empty())
    return "There is no body yet. `keepstone body set` declares this one.\n";
  const bool is_to_validate = reply.contains("dry_run");
  std::string text;
  for (const Json& body : reply["bodies"]) text += one_body(body, is_to_validate, out);
  if (!is_to_validate) return text;
  return text +
         paragraph(
             "Validate it only if these limits are safe, and you saw the emergency stop halt it.",
             out, Tone::warning);
}

}  // namespace keepstone
