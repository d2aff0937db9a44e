#include "api/server_address.h"
#include "api/sync/aftermath.h"
#include "api/sync/devices_json.h"
#include "api/sync/dialling.h"
#include "api/sync/invitations.h"
#include "api/sync/peer_book.h"
#include "api/table.h"
#include "base/text.h"
#include "memory/decisions.h"
#include "sync/membership.h"

namespace keepstone {
namespace {

Result<Json> list_devices(Call& call) {
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    reply = TRY(describe_devices(mind));
    return {};
  }));
  const auto is_current = [](const Json& device) { return device["current"] == true; };
  if (!reply["devices"].empty() && std::ranges::none_of(reply["devices"], is_current)) {
    call.task.notice(
        "This home is not among them: it was copied, moved or restored, or its first sync was cut. "
        "If `keepstone sync` is refused, pair it again. Nothing that it wrote is lost.");
  }
  return reply;
}

Result<std::optional<Holding>> holding_asked_for(const Request& request) {
  if (!request.has("privacy") && !request.has("project"))
    return request.flag("whole") ? std::optional(Holding()) : std::nullopt;
  if (request.flag("whole"))
    return fail(Errc::usage, "--whole contradicts --privacy and --project. Leave one out.");
  Holding holding;
  for (const std::string& name : request.texts("privacy"))
    holding.classes.insert(privacy_named(name));
  if (holding.classes.size() == kPrivacyNames.size()) holding.classes.clear();
  for (const std::string& project : request.texts("project")) {
    if (project.empty() || project.contains('\n'))
      return fail(Errc::usage, "--project takes a project's name, on one line.");
    holding.projects.insert(project);
  }
  return holding;
}

Result<Json> invite_device(Call& call) {
  Invitation wanted{.mind = call.session.files().name,
                    .device_name = call.request.text("name"),
                    .holding = TRY(holding_asked_for(call.request)).value_or(Holding())};
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  TRY(enrol_self(mind, usual_device_name(), call.task));
  TRY(PeerBook::update(mind.files(), mind.store().identity.id, [](PeerBook& /*book*/) {}));
  const Invitation made = TRY(issue_invitation(call.home.path(), wanted, call.home.effects()));
  const std::optional<std::string> server = running_server(call.home.path());
  if (!server) {
    call.task.notice(
        "No server is running on this home, and the other device needs one to call. See "
        "`keepstone serve --help`.");
  }
  return Json{{"code", spell_code(made.code)},
              {"expires_at", format_time(made.expires_at)},
              {"mind", made.mind},
              {"port", server ? Json(port_of(*server)) : Json()}};
}

Result<Json> join_by_code(Call& call) {
  const Request& request = call.request;
  Synced synced;
  const Result<std::string> name =
      join_device(call.home, call.session,
                  {request.text("target"), request.text("code"), request.text("name"),
                   call.caller.mind.empty() && call.session.files().name == kPersonalMind},
                  synced, call.task);
  if (!synced.arrivals.is_empty())
    TRY(owe_aftermath(call.session.files(), synced.arrivals.has_erased));
  if (!name) return std::unexpected(name.error());
  TRY(settle_arrivals(call));
  Json reply = TRY(list_devices(call));
  reply.update({{"name", *name}, {"sent", synced.sent}, {"received", synced.arrivals.events}});
  return reply;
}

Result<Json> revoke_by_name(Call& call) {
  TRY(revoke_device(*TRY(call.session.existing_mind(call.task)), call.request.text("target"),
                    call.request.integer("last_seq"), call.task));
  return list_devices(call);
}

Result<Json> choose_merger(Call& call) {
  TRY(move_lease(*TRY(call.session.existing_mind(call.task)), call.request.text("target"),
                 call.task));
  return list_devices(call);
}

Result<Json> set_device(Call& call) {
  const std::optional<Holding> holding = TRY(holding_asked_for(call.request));
  if (!holding && !call.request.has("name"))
    return fail(Errc::usage, "Say what to set: --name, --privacy, --project or --whole.");
  TRY(change_device(*TRY(call.session.existing_mind(call.task)), call.request.text("target"),
                    holding, call.request.text("name"), call.task));
  return list_devices(call);
}

struct DeviceAction {
  std::string_view name;
  Result<Json> (*run)(Call&);
  std::string_view usage;
  /// The keys that it needs, and those that it may also have.
  std::array<std::string_view, 2> needed;
  std::array<std::string_view, 4> allowed;
};

constexpr auto kDeviceActions = std::to_array<DeviceAction>({
    {"list", list_devices, "list"},
    {"invite",
     invite_device,
     "invite [--name NAME] [--privacy CLASS] [--project NAME]",
     {},
     {"name", "privacy", "project"}},
    {"join",
     join_by_code,
     "join HOST:PORT CODE [--name NAME]",
     {"target", "code"},
     {"name", "no_embed"}},
    {"revoke", revoke_by_name, "revoke DEVICE [--last-seq N]", {"target"}, {"last_seq"}},
    {"merger", choose_merger, "merger [DEVICE]", {}, {"target"}},
    {"set",
     set_device,
     "set DEVICE [--name NAME] [--privacy CLASS] [--project NAME] [--whole]",
     {"target"},
     {"name", "privacy", "project", "whole"}},
});

constexpr auto kDeviceActionNames = [] {
  std::array<std::string_view, kDeviceActions.size()> names;
  std::ranges::transform(kDeviceActions, names.begin(), &DeviceAction::name);
  return names;
}();

Result<Json> run_device(Call& call) {
  const Request& request = call.request;
  const DeviceAction& action =
      kDeviceActions[request.choice<std::size_t>("action", kDeviceActionNames).value_or(0)];
  for (const Parameter& parameter : find_operation("device")->parameters) {
    const std::string_view key = parameter.name;
    const bool is_given = parameter.type == Type::flag ? request.flag(key) : request.has(key);
    if (key != "action" && !std::ranges::contains(action.allowed, key) &&
        is_given != std::ranges::contains(action.needed, key))
      return fail(Errc::usage, "Use `device {}`.", action.usage);
  }
  if (request.has("name") && !is_plain_name(request.text("name")))
    return fail(Errc::usage, "A device's name has 1 to 64 letters, digits, '-' or '_'.");
  Json reply = TRY(action.run(call));
  reply["action"] = action.name;
  return reply;
}

}  // namespace

Operation device_operation() {
  return {
      .name = "device",
      .summary = "Pair your devices, see them, or revoke one",
      .details =
          "One device runs `serve` and invites; the other joins with the code, which works once, "
          "within ten minutes. A device holds the whole mind unless you choose classes or projects "
          "for it. Only the merger consolidates and changes the assistant's identity.",
      .examples = {{"device invite", "Print a code"},
                   {"device join desk.local:7437 7Q3M9-XKD2B", "On the new device"},
                   {"device invite --name work --privacy shareable --privacy public",
                    "For a device that holds only those"},
                   {"device merger desk", ""},
                   {"device revoke old-laptop", ""}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; list unless given",
                      .place = Place::argument,
                      .choices = kDeviceActionNames},
                     {"target", Type::text, "DEVICE", "A device's name or id; to join, HOST:PORT",
                      Place::argument},
                     {"code", Type::text, "CODE", "The pairing code", Place::argument},
                     {"name", Type::text, "NAME",
                      "What to call the device; its host name unless given"},
                     {.name = "privacy",
                      .type = Type::texts,
                      .placeholder = "CLASS",
                      .about = "It holds only items of these classes",
                      .choices = kPrivacyNames},
                     {"project", Type::texts, "NAME", "It holds only items of these projects"},
                     {"whole", Type::flag, "", "It holds everything"},
                     {"last_seq", Type::integer, "N",
                      "Accept its events up to this number; those here unless given"},
                     {"no_embed", Type::flag, "", "Leave new items for `keepstone embed`"}},
      .outputs = {{"action", kString}, {"mind", kString}},
      .permission = Permission::owner,
      .handler = run_device};
}

}  // namespace keepstone
