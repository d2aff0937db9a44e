#include "sync/body_rights.h"

namespace keepstone {
namespace {

BodyRefusal undeclared_part(std::string_view part) {
  return {"undeclared",
          fmt("This body has no {} of that name. `keepstone body` lists what it has.", part)};
}

std::optional<BodyRefusal> beyond_limits(const BodyDeclaration& declared,
                                         const NamedNumbers& values) {
  for (const auto& [name, limit] : declared.actuators) {
    const auto value = values.find(name);
    if (value == values.end() || limit.admits(value->second)) continue;
    return BodyRefusal{"beyond_limit", fmt("{} is beyond the limit of '{}', which is {}.",
                                           value->second, name, limit.text())};
  }
  return std::nullopt;
}

std::optional<BodyRefusal> refusal_of_part(const Embodiment& body, const BodyUse& use) {
  const BodyDeclaration& declared = body.declared();
  if (use.part == BodyUse::Part::sensor) {
    if (declared.sensors.contains(use.name)) return std::nullopt;
    return undeclared_part("sensor");
  }
  if (use.part == BodyUse::Part::actuator) {
    if (!declared.actuators.contains(use.name)) return undeclared_part("actuator");
    return beyond_limits(declared, {{use.name, use.value}});
  }
  const auto skill = body.skills().find(use.name);
  if (skill == body.skills().end()) return undeclared_part("skill");
  if (declared.actuators.empty())
    return BodyRefusal{"undeclared", "This body no longer has actuators to run a skill with."};
  return beyond_limits(declared, skill->second);
}

}  // namespace

std::optional<BodyRefusal> refusal_of(const Roster& roster, const PublicKey& own,
                                      const BodyUse& use) {
  if (roster.has_gaps()) {
    return BodyRefusal{"damaged",
                       "An event about the devices is damaged, and may have been a stop. Run "
                       "`keepstone verify --repair`."};
  }
  const Device* self = roster.find(own);
  if (self == nullptr) {
    return BodyRefusal{
        "new_body",
        "This is a new body, with no rights: nothing is declared for it, or its home "
        "was copied, moved or restored. See `keepstone help body`."};
  }
  if (self->is_revoked())
    return BodyRefusal{"revoked", "This device was revoked. Pair it again, as a new body."};
  if (!self->body.stops().empty())
    return BodyRefusal{
        "stopped", "The emergency stop is engaged. The owner can run `keepstone body release`."};
  if (!self->body.validated_at()) {
    return BodyRefusal{"not_validated",
                       fmt("This body {}. The owner can run `keepstone body validate {}`.",
                           self->body.was_ever_validated() ? "has changed since it was validated"
                                                           : "has not been validated",
                           self->name)};
  }
  return refusal_of_part(self->body, use);
}

}  // namespace keepstone
