#include "api/sync/bodies_json.h"

#include <ranges>

namespace keepstone {
namespace {

Json moment_or_null(std::optional<Time> time) { return time ? Json(format_time(*time)) : Json(); }

std::string_view state_of_body(const Device& device) {
  const Embodiment& body = device.body;
  if (device.is_revoked()) return "revoked";
  if (body.declared().sensors.empty() && body.declared().actuators.empty()) return "undeclared";
  if (body.validated_at()) return "validated";
  return body.was_ever_validated() ? "changed" : "unvalidated";
}

}  // namespace

Json describe_body(const Roster& roster, const Device& device, const PublicKey& own) {
  const Embodiment& body = device.body;
  const BodyDeclaration& declared = body.declared();
  Json actuators = Json::array();
  for (const auto& [name, limit] : declared.actuators)
    actuators.push_back(
        {{"name", name}, {"min", limit.least}, {"max", limit.most}, {"unit", limit.unit}});
  std::set<std::string> stopped_by;
  for (const PublicKey& key : std::views::values(body.stops()))
    stopped_by.insert(roster.name_of(key));
  Json entry = {{"device", device.id()},
                {"name", device.name},
                {"current", device.key == own},
                {"profile", declared.profile},
                {"sensors", declared.sensors},
                {"actuators", actuators},
                {"calibration", declared.calibration},
                {"state", state_of_body(device)},
                {"validated_at", moment_or_null(body.validated_at())},
                {"stop_tested_at", moment_or_null(body.stop_tested_at())},
                {"stopped", !stopped_by.empty()},
                {"stopped_by", stopped_by}};
  if (device.key == own) entry["skills"] = body.skills();
  return entry;
}

}  // namespace keepstone
