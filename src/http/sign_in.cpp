#include "http/sign_in.h"

#include "access/grants.h"

namespace keepstone {
namespace {

constexpr std::string_view kScript = R"js(
const show = (text) => { document.getElementById("status").textContent = text; };
async function post(path, body) {
  const reply = await fetch(path, {
    method: "POST",
    headers: { Authorization: "Bearer " + sessionStorage.getItem("token") },
    body: JSON.stringify(body),
  });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error.message);
  return answer;
}
async function start() {
  const code = new URLSearchParams(location.hash.slice(1)).get("signin");
  history.replaceState(null, "", location.pathname);
  if (code) sessionStorage.setItem("token", (await post("signin", { code })).token);
  if (!sessionStorage.getItem("token")) return show("Open the link that keepstone serve printed.");
  show(JSON.stringify(await post("v1/status", {}), null, 2));
}
onhashchange = () => start().catch((error) => show(error.message));
onhashchange();
)js";

constexpr std::string_view kPage = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Keepstone</title>
<h1>Keepstone</h1>
<pre id="status" role="status">This page needs JavaScript.</pre>
<p><a href="openapi.json">The HTTP interface</a></p>
<script>{}</script>
</html>
)html";

}  // namespace

std::string SignIn::new_code() {
  std::string code = new_token(effects_);
  const std::scoped_lock lock(mutex_);
  code_ = sha256({code});
  expires_at_ = effects_.now() + (10 * kMinute);
  return code;
}

Result<std::string> SignIn::exchange(std::string_view code) {
  const std::scoped_lock lock(mutex_);
  if (code_ != sha256({code}) || effects_.now() > expires_at_) {
    return fail(Errc::unauthenticated,
                "That sign-in link is wrong, used or more than ten minutes old. Start "
                "`keepstone serve` again for a new one.");
  }
  code_.reset();
  std::string token = new_token(effects_);
  session_ = sha256({token});
  return token;
}

bool SignIn::is_session(std::string_view token) {
  const Hash hash = sha256({token});
  const std::scoped_lock lock(mutex_);
  return session_ == hash;
}

HttpReply sign_in_page() {
  const std::string policy =
      fmt("default-src 'none'; script-src 'sha256-{}'; connect-src 'self'; base-uri 'none'; "
          "form-action 'none'; frame-ancestors 'none'",
          to_base64(bytes_of(sha256({kScript}))));
  return {.media_type = "text/html; charset=utf-8",
          .body = fmt(kPage, kScript),
          .headers = {{"Content-Security-Policy", policy}}};
}

}  // namespace keepstone
