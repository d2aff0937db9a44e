#include "http/sign_in.h"

#include "access/browsers.h"

namespace keepstone {
namespace {

void note_session(Home& home, std::string action, const std::string& browser) {
  home.audit().note({.at = home.effects().now(),
                     .transport = "http",
                     .operation = "signin",
                     .outcome = "ok",
                     .action = std::move(action),
                     .details = {{"browser", browser}}});
}

}  // namespace

Result<Json> answer_sign_in(Home& home, const Json& input) {
  const SignedIn made =
      TRY(sign_browser_in(home.registry(), text_at(input, "code"), text_at(input, "label")));
  note_session(home, "enter", made.browser);
  return Json{{"token", made.token}};
}

Result<Json> answer_sign_out(Home& home, const Caller& caller) {
  if (TRY(sign_browser_out(home.registry(), caller.browser)))
    note_session(home, "leave", caller.browser);
  return Json{{"revoked", caller.browser}};
}

}  // namespace keepstone
