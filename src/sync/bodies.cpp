#include "sync/bodies.h"

#include <ranges>

#include "sync/membership.h"

namespace keepstone {
namespace {

/// Gives the event to record, or nothing if there is no change.
using BodyChange =
    std::function<Result<std::optional<Draft>>(const Roster&, const PublicKey& own, const Device&)>;

std::unexpected<Error> not_a_paired_body() {
  return fail(
      Errc::forbidden,
      "This home was copied, moved or restored, so it is a new body with no rights. Pair it with "
      "`keepstone device join`, or if no other device is left, run `keepstone device merger`.");
}

Result<void> change_body(Mind& mind, std::string_view typed, Task& task, const BodyChange& change) {
  if (typed.empty()) TRY(enrol_if_alone(mind, task));
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    const Roster roster = TRY(Roster::load(mind.store().db));
    const Device device = TRY(find_body(roster, recorder.writer(), typed));
    if (auto draft = TRY(change(roster, recorder.writer(), device)))
      TRY(recorder.record(std::move(*draft)));
    return {};
  });
}

/// Unless both are paired and neither is revoked, nothing but a stop would count.
Result<void> check_both_count(const Roster& roster, const PublicKey& own, const Device& device) {
  const Device* self = roster.find(own);
  if (self == nullptr) return not_a_paired_body();
  if (!self->is_revoked() && !device.is_revoked()) return {};
  return fail(Errc::forbidden, "'{}' was revoked. Pair it again with `keepstone device invite`.",
              device.is_revoked() ? device.name : self->name);
}

Result<void> check_may_have_actuators(const Roster& roster, const Device& device) {
  if (!roster.has_another_whole(device.key)) {
    return fail(Errc::invalid_input,
                "'{}' is the only device that holds everything, and a body with actuators cannot "
                "read private memory. Pair another with `keepstone device invite`, and make that "
                "the merger first.",
                device.name);
  }
  if (!roster.is_merger(device.key)) return {};
  return fail(Errc::invalid_input,
              "'{}' is the merger, which a body with actuators cannot be. Run `keepstone device "
              "merger DEVICE` for another first.",
              device.name);
}

}  // namespace

Result<Device> find_body(const Roster& roster, const PublicKey& own, std::string_view typed) {
  if (!typed.empty()) return find_device(roster, typed);
  const Device* self = roster.find(own);
  return self != nullptr ? *self : Device{own, usual_device_name()};
}

Result<void> declare_body(Mind& mind, std::string_view typed, const BodyEdit& edit, Task& task) {
  std::vector<std::string> news;
  TRY(change_body(mind, typed, task,
                  [&](const Roster& roster, const PublicKey& own,
                      const Device& device) -> Result<std::optional<Draft>> {
                    TRY(check_both_count(roster, own, device));
                    const BodyDeclaration& before = device.body.declared();
                    BodyDeclaration after = before;
                    TRY(edit(after));
                    const bool has_same_parts =
                        after.sensors == before.sensors && after.actuators == before.actuators;
                    if (device.key != own || !has_same_parts || after.profile != before.profile)
                      TRY(check_may_govern(roster, own));
                    if (after == before) {
                      news.emplace_back("It was so already, and nothing was changed.");
                      return std::nullopt;
                    }
                    if (before.actuators.empty() && !after.actuators.empty()) {
                      TRY(check_may_have_actuators(roster, device));
                      news.push_back(
                          fmt("'{}' now has actuators. From when it has synced, it reads nothing "
                              "private or restricted of this mind.",
                              device.name));
                    }
                    if (device.body.validated_at() &&
                        (!has_same_parts || after.calibration != before.calibration))
                      news.push_back(fmt("This voids the validation of '{}'.", device.name));
                    return draft_declaration(device.key, before, after);
                  }));
  for (std::string& each : news) task.notice(std::move(each));
  return {};
}

Result<void> check_may_validate(const Roster& roster, const PublicKey& own, const Device& device) {
  const BodyDeclaration& declared = device.body.declared();
  if (declared.sensors.empty() && declared.actuators.empty()) {
    return fail(
        Errc::invalid_input,
        "'{}' has no sensors or actuators to validate. Declare them with `keepstone body set`.",
        device.name);
  }
  TRY(check_both_count(roster, own, device));
  TRY(check_may_govern(roster, own));
  if (device.body.stop_tested_at()) return {};
  return fail(
      Errc::invalid_input,
      "The emergency stop of '{}' has not been tried since its last change. On that device, "
      "run `keepstone body stop` and see that it halts.{}",
      device.name, device.key == own ? "" : " Sync before and after.");
}

Result<void> validate_body(Mind& mind, std::string_view typed, std::string_view revision,
                           Task& task) {
  return change_body(mind, typed, task,
                     [&](const Roster& roster, const PublicKey& own,
                         const Device& device) -> Result<std::optional<Draft>> {
                       if (!revision.empty() && revision != device.body.revision()) {
                         return fail(
                             Errc::needs_confirmation,
                             "'{}' has changed since its limits were shown. Look at them again.",
                             device.name);
                       }
                       TRY(check_may_validate(roster, own, device));
                       return draft_validation(device.key, device.body);
                     });
}

Result<void> stop_body(Mind& mind, std::string_view typed, Task& task) {
  // Recorded even if it is stopped already, since a release of the earlier stop may be on its way.
  return change_body(mind, typed, task,
                     [](const Roster& /*roster*/, const PublicKey& /*own*/, const Device& device) {
                       return draft_stop(device.key, device.body);
                     });
}

Result<void> release_body(Mind& mind, std::string_view typed, Task& task) {
  return change_body(
      mind, typed, task,
      [&](const Roster& roster, const PublicKey& own,
          const Device& device) -> Result<std::optional<Draft>> {
        TRY(check_both_count(roster, own, device));
        if (device.body.stops().empty()) {
          task.notice(fmt("'{}' is not stopped, as far as this device knows.", device.name));
          return std::nullopt;
        }
        const auto is_own = [&](const PublicKey& by) { return by == own; };
        if (device.key != own ||
            !std::ranges::all_of(std::views::values(device.body.stops()), is_own))
          TRY(check_may_govern(roster, own));
        return draft_release(device.key, device.body);
      });
}

Result<void> set_motor_skill(Mind& mind, const std::string& name,
                             const std::optional<NamedNumbers>& parameters, Task& task) {
  return change_body(
      mind, "", task,
      [&](const Roster& roster, const PublicKey& own,
          const Device& device) -> Result<std::optional<Draft>> {
        TRY(check_both_count(roster, own, device));
        if (!parameters && !device.body.skills().contains(name))
          return fail(Errc::not_found, "This body has no such skill. `keepstone body` lists them.");
        if (parameters && !device.holding.has_actuators) {
          return fail(Errc::invalid_input,
                      "This body has no actuators, so it has no motor skills. Add the skill on the "
                      "body that it is for.");
        }
        return draft_skill(device.key, name, parameters);
      });
}

}  // namespace keepstone
