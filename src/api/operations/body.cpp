#include "api/actions.h"
#include "api/body_request.h"
#include "api/sync/bodies_json.h"
#include "api/table.h"
#include "sync/bodies.h"

namespace keepstone {
namespace {

using BodyLook = std::function<Result<Json>(const Roster&, const PublicKey& own)>;

/// The key is claimed as for a write, which tells a copy, or a mind that was put back to before a
/// stop, from the body that was validated. The spare copy is never asked.
Result<Json> look_at_bodies(Call& call, const BodyLook& look) {
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const PublicKey own = TRY(mind.signing_key(call.task)).public_key();
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(mind.store().db));
  if (!roster.devices().empty() && roster.find(own) == nullptr)
    call.task.notice(
        "This home was copied, moved or restored, so it is a new body with no rights.");
  Json reply = TRY(look(roster, own));
  reply["mind"] = mind.files().name;
  return reply;
}

Result<Json> show_one_body(Call& call, const std::string& typed) {
  return look_at_bodies(call, [&](const Roster& roster, const PublicKey& own) -> Result<Json> {
    const Device device = TRY(find_body(roster, own, typed));
    return Json{{"bodies", Json::array({describe_body(roster, device, own)})}};
  });
}

Result<Json> list_bodies(Call& call) {
  if (!Mind::exists(call.session.files()))
    return Json{{"bodies", Json::array()}, {"mind", call.session.files().name}};
  if (call.request.has("target") || !call.caller.is_owner())
    return show_one_body(call, call.request.text("target"));
  return look_at_bodies(call, [&](const Roster& roster, const PublicKey& own) -> Result<Json> {
    Json bodies = Json::array();
    if (roster.find(own) == nullptr)
      bodies.push_back(describe_body(roster, TRY(find_body(roster, own, "")), own));
    for (const Device& device : roster.devices())
      bodies.push_back(describe_body(roster, device, own));
    return Json{{"bodies", bodies}};
  });
}

Result<Json> show_changed_body(Call& call) {
  Json reply = TRY(show_one_body(call, call.request.text("target")));
  if (const Json& body = reply["bodies"][0]; body["current"] == false)
    call.task.notice(fmt("'{}' does not know of this until it has synced.", text_at(body, "name")));
  return reply;
}

Result<Json> set_body(Call& call) {
  const Request& request = call.request;
  if (!std::ranges::any_of(std::array{"profile", "sensor", "actuator", "calibration", "remove"},
                           [&](const char* key) { return request.has(key); }))
    return fail(Errc::usage,
                "Say what to set: --profile, --sensor, --actuator, --calibration or --remove.");
  // So that a slip makes no mind.
  BodyDeclaration trial;
  if (const auto tried = edit_as_asked(request, trial); !tried && tried.error().code == Errc::usage)
    return std::unexpected(tried.error());
  const std::string typed = request.text("target");
  Mind& mind = *TRY(typed.empty() ? call.session.mind_or_new(call.task)
                                  : call.session.existing_mind(call.task));
  TRY(declare_body(
      mind, typed, [&](BodyDeclaration& declared) { return edit_as_asked(request, declared); },
      call.task));
  return show_changed_body(call);
}

Result<Json> validate_limits(Call& call) {
  const Request& request = call.request;
  if (request.flag("yes") && !request.flag("dry_run")) {
    TRY(validate_body(*TRY(call.session.existing_mind(call.task)), request.text("target"),
                      request.text("plan"), call.task));
    return show_changed_body(call);
  }
  return look_at_bodies(call, [&](const Roster& roster, const PublicKey& own) -> Result<Json> {
    const Device device = TRY(find_body(roster, own, request.text("target")));
    TRY(check_may_validate(roster, own, device));
    if (!request.flag("dry_run")) {
      return fail(Errc::needs_confirmation,
                  "This lets '{}' sense and move within its limits. Add --dry-run to see them, or "
                  "--yes to validate them.",
                  device.name);
    }
    return Json{{"bodies", Json::array({describe_body(roster, device, own)})},
                {"plan", device.body.revision()},
                {"dry_run", true}};
  });
}

Result<Json> engage_stop(Call& call) {
  TRY(stop_body(*TRY(call.session.existing_mind(call.task)), call.request.text("target"),
                call.task));
  return show_changed_body(call);
}

Result<Json> release_stop(Call& call) {
  TRY(release_body(*TRY(call.session.existing_mind(call.task)), call.request.text("target"),
                   call.task));
  return show_changed_body(call);
}

Result<Json> change_skill(Call& call, const std::optional<NamedNumbers>& parameters) {
  const std::string name = TRY(checked_part_name(call.request.text("target")));
  TRY(set_motor_skill(*TRY(call.session.existing_mind(call.task)), name, parameters, call.task));
  return show_one_body(call, "");
}

Result<Json> learn_skill(Call& call) {
  return change_skill(call, TRY(named_numbers_in(call.request, "parameter")));
}

Result<Json> unlearn_skill(Call& call) { return change_skill(call, std::nullopt); }

Result<Json> check_body_use(Call& call) {
  const BodyUse use = TRY(use_asked_about(call.request));
  return look_at_bodies(call, [&](const Roster& roster, const PublicKey& own) {
    const std::optional<BodyRefusal> refusal = refusal_of(roster, own, use);
    Json reply = {{"allowed", !refusal}, {"reason", refusal ? Json(refusal->reason) : Json()}};
    // So that a script which looks only at the exit status is stopped too.
    if (refusal) reply.update(to_json(Error{Errc::forbidden, refusal->message}));
    if (!refusal && use.part == BodyUse::Part::skill)
      reply["parameters"] = roster.find(own)->body.skills().at(use.name);
    return reply;
  });
}

constexpr auto kBodyActions = std::to_array<OperationAction>({
    {"list", list_bodies, "list [DEVICE]", {}, {"target"}},
    {"set",
     set_body,
     "set [DEVICE] [--profile NAME] [--sensor NAME] [--actuator NAME=MIN..MAX] [--calibration "
     "NAME=NUMBER] [--remove NAME]",
     {},
     {"target", "profile", "sensor", "actuator", "calibration", "remove"}},
    {"validate",
     validate_limits,
     "validate [DEVICE] [--dry-run] [--yes]",
     {},
     {"target", "dry_run", "yes", "plan"}},
    {"stop", engage_stop, "stop [DEVICE]", {}, {"target"}},
    {"release", release_stop, "release [DEVICE]", {}, {"target"}},
    {"learn", learn_skill, "learn SKILL [--parameter NAME=NUMBER]", {"target"}, {"parameter"}},
    {"unlearn", unlearn_skill, "unlearn SKILL", {"target"}},
    {"check",
     check_body_use,
     "check --sensor NAME | --actuator NAME=VALUE | --skill NAME",
     {},
     {"sensor", "actuator", "skill"}},
});

constexpr auto kBodyActionNames = names_of_actions(kBodyActions);

Result<Json> run_body(Call& call) {
  const std::string action = call.request.text("action");
  const bool is_for_a_controller =
      action.empty() || action == "list" || action == "check" || action == "stop";
  if (!call.caller.is_owner() && (!is_for_a_controller || call.request.has("target"))) {
    return fail(
        Errc::forbidden,
        "Only the owner may do that. A token may list, check and stop this device's own body.");
  }
  return run_action(call, "body", kBodyActions);
}

}  // namespace

Operation body_operation() {
  return {
      .name = "body",
      .summary = "Say what a device may sense and move, or stop it",
      .details =
          "A body may use nothing until its emergency stop has been tried on it and you have "
          "validated its limits. Any change to its parts voids that. One with actuators reads no "
          "private memory. Keepstone drives no hardware: your controller asks `body check`.",
      .examples = {{"body set rover --sensor lidar --actuator wheel=-0.5..0.5:m/s", ""},
                   {"body stop", "On the rover, to try its emergency stop"},
                   {"body validate rover", ""},
                   {"body release rover", ""},
                   {"body check --actuator wheel=0.3", "On the rover; exits with 1 if it may not"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; list unless given",
                      .place = Place::argument,
                      .choices = kBodyActionNames},
                     {"target", Type::text, "DEVICE", "A device, or this one; to learn, the skill",
                      Place::argument},
                     {"profile", Type::text, "NAME", "What kind of body it is"},
                     {"sensor", Type::texts, "NAME", "A sensor"},
                     {"actuator", Type::texts, "NAME=LIMIT",
                      "With MIN..MAX[:UNIT]; to check, with a value"},
                     {"calibration", Type::texts, "NAME=N", "A measured value"},
                     {"remove", Type::texts, "NAME", "Take away the parts of that name"},
                     {"parameter", Type::texts, "NAME=N", "Of a motor skill"},
                     {"skill", Type::text, "NAME", "The motor skill to check"},
                     {"dry_run", Type::flag, "", "Show what would be validated"},
                     {"yes", Type::flag, "", "Validate without asking"},
                     {"plan", Type::text, "PLAN", "Refuse unless it is as that dry run showed it"}},
      .outputs = {{"action", kString}, {"mind", kString}},
      // A typing error in the settings must not get in the way of a stop.
      .runs_with_faulty_settings = true,
      .handler = run_body};
}

}  // namespace keepstone
