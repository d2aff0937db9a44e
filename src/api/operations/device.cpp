#include "access/browsers.h"
#include "api/actions.h"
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

constexpr std::string_view kServeOnTheNetwork = "`keepstone serve --listen 0.0.0.0:7437 --tls`";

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
  if (!reply["merger"].is_null() && std::ranges::none_of(reply["devices"], [](const Json& device) {
        return device["merger"] == true;
      })) {
    call.task.notice(
        fmt("'{}' can no longer be the merger, so nothing is consolidated. Run `keepstone device "
            "merger` on a device that holds everything.",
            text_at(reply["merger"], "name")));
  }
  const Result<Json> browsers = describe_browsers(call.home.registry(), call.caller.browser);
  if (!browsers) call.task.notice(browsers.error().during("Browsers are not listed").message);
  reply["browsers"] = browsers.value_or(Json::array());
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

Result<Json> invite_phone(Call& call) {
  if (call.request.has("name") || call.request.has("privacy") || call.request.has("project")) {
    return fail(
        Errc::usage,
        "A phone is a browser that is signed in as you, and holds nothing. Give --phone alone.");
  }
  const std::optional<ServerAddress> server = running_server(call.home.path());
  if (!server)
    return fail(Errc::not_found, "No server is running on this home. Run {}.", kServeOnTheNetwork);
  if (!server->reachable.starts_with("https://")) {
    return fail(Errc::invalid_input,
                "{} Stop it, and run {}. Behind a tunnel or a proxy, add --advertise NAME.",
                server->reachable.empty()
                    ? "The server answers this machine only, so no phone can reach it."
                    : "The server has no TLS, so your memory would cross the network in the clear.",
                kServeOnTheNetwork);
  }
  const SignInCode made = TRY(new_sign_in_code(call.home.registry()));
  return Json{{"url", sign_in_url(server->reachable, made.code)},
              {"expires_at", format_time(made.expires_at)},
              {"fingerprint", server->fingerprint.empty() ? Json() : Json(server->fingerprint)},
              {"mind", call.session.files().name}};
}

Result<Json> invite_device(Call& call) {
  if (call.request.flag("phone")) return invite_phone(call);
  Invitation wanted{.mind = call.session.files().name,
                    .device_name = call.request.text("name"),
                    .holding = TRY(holding_asked_for(call.request)).value_or(Holding())};
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  TRY(enrol_self(mind, usual_device_name(), call.task));
  TRY(PeerBook::update(mind.files(), mind.store().identity.id, [](PeerBook& /*book*/) {}));
  const Invitation made = TRY(issue_invitation(call.home.path(), wanted, call.home.effects()));
  const std::optional<ServerAddress> server = running_server(call.home.path());
  if (!server || server->reachable.empty()) {
    call.task.notice(
        fmt("{} Run {}.",
            server ? "The server on this home answers this machine only, so another device needs a "
                     "tunnel to it, or a server on your network."
                   : "No server is running on this home, and the other device needs one to call.",
            kServeOnTheNetwork));
  }
  const std::string url = server ? server->reachable : "";
  // `join` takes a bare HOST:PORT too, but would try that without TLS first.
  return Json{{"code", spell_code(made.code)},
              {"expires_at", format_time(made.expires_at)},
              {"mind", made.mind},
              {"address", url.empty() ? Json() : Json(url)},
              {"port", server ? Json(port_of(server->local)) : Json()}};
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
  const std::string id = id_suffix(call.request.text("target")).value_or("");
  const std::vector<Browser> browsers =
      list_browsers(call.home.registry()).value_or(std::vector<Browser>());
  if (!call.request.has("last_seq") && std::ranges::contains(browsers, id, &Browser::id)) {
    TRY(sign_browser_out(call.home.registry(), id));
    Json reply = TRY(list_devices(call));
    reply["signed_out"] = id;
    return reply;
  }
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

constexpr auto kDeviceActions = std::to_array<OperationAction>({
    {"list", list_devices, "list"},
    {"invite",
     invite_device,
     "invite [--name NAME] [--privacy CLASS] [--project NAME] | --phone",
     {},
     {"name", "privacy", "project", "phone"}},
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

constexpr auto kDeviceActionNames = names_of_actions(kDeviceActions);

Result<Json> run_device(Call& call) {
  const Request& request = call.request;
  if (request.has("name") && !is_plain_name(request.text("name")))
    return fail(Errc::usage, "A device's name has 1 to 64 letters, digits, '-' or '_'.");
  return run_action(call, "device", kDeviceActions);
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
                   {"device invite --phone", "A link that signs a phone's browser in"},
                   {"device merger desk", ""},
                   {"device revoke old-laptop", ""}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; list unless given",
                      .place = Place::argument,
                      .choices = kDeviceActionNames},
                     {"target", Type::text, "DEVICE",
                      "A device's name or id, or a browser's id; to join, HOST:PORT",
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
                     {"phone", Type::flag, "", "Invite a phone's browser, which holds nothing"},
                     {"whole", Type::flag, "", "It holds everything"},
                     {"last_seq", Type::integer, "N",
                      "Accept its events up to this number; those here unless given"},
                     {"no_embed", Type::flag, "", "Leave new items for `keepstone embed`"}},
      .outputs = {{"action", kString}, {"mind", kString}},
      .permission = Permission::owner,
      .handler = run_device};
}

}  // namespace keepstone
