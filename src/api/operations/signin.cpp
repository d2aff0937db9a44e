#include "access/browsers.h"
#include "api/server_address.h"
#include "api/sync/devices_json.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kSignInActions = {"link", "list", "revoke"};

Result<Json> make_sign_in_link(Home& home) {
  const std::optional<ServerAddress> address = running_server(home.path());
  if (!address) {
    return fail(Errc::not_found,
                "No server is running on {}. Start one with `keepstone serve --open`.",
                home.path().string());
  }
  const SignInCode made = TRY(new_sign_in_code(home.registry()));
  return Json{{"url", sign_in_url(address->local, made.code)},
              {"code", made.code},
              {"expires_at", format_time(made.expires_at)}};
}

Result<Json> run_signin(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "link";
  if (call.request.has("id") != (action == "revoke"))
    return fail(Errc::usage, "Use `signin`, `signin list` or `signin revoke ID`.");
  if (action == "link") return make_sign_in_link(call.home);
  if (action == "list") {
    const Json browsers = TRY(describe_browsers(call.home.registry(), call.caller.browser));
    return Json{{"browsers", browsers}};
  }
  const std::string id = id_suffix(call.request.text("id")).value_or("");
  if (!TRY(sign_browser_out(call.home.registry(), id)))
    return fail(Errc::not_found, "No browser has that id. `keepstone signin list` shows them.");
  return Json{{"revoked", id}};
}

}  // namespace

Operation signin_operation() {
  return {.name = "signin",
          .summary = "Make a link that signs a browser in, or sign one out",
          .details =
              "The link is for the server that runs on this home, and works once, within "
              "ten minutes. A browser stays signed in until it goes unused for 30 days.",
          .examples = {{"signin", "Print a link"},
                       {"signin list", "The browsers that are signed in"},
                       {"signin revoke 7Q2M9XK4TB", ""}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do; link unless given",
                          .place = Place::argument,
                          .choices = kSignInActions},
                         {"id", Type::text, "ID", "The browser to sign out", Place::argument}},
          .permission = Permission::owner,
          .target = Target::none,
          .handler = run_signin};
}

}  // namespace keepstone
