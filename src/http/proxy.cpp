#include "http/proxy.h"

#include "base/places.h"
#include "base/text.h"
#include "http/listener.h"
#include "http/turn.h"
#include "http/upstream.h"

namespace keepstone {
namespace {

/// A local model may load, and read a long prompt, before it says anything.
constexpr long kMostIdleSeconds = 600;

/// Passes the events on as they come. False if the reply was cut.
bool pass_events(UpstreamCall& call, const Turn& turn, const SendBytes& send, Task task) {
  RelayedAnswer completion;
  bool is_recorded = false;
  const auto record_once = [&] {
    if (std::exchange(is_recorded, true)) return;
    if (const auto kept = turn.record(completion, task); !kept) log_fault(kept.error().message);
  };
  Result<std::string> piece;
  while ((piece = call.next()) && !piece->empty()) {
    completion.read_events(*piece);
    // Before the client sees the end, so that its next request finds this one in memory.
    if (completion.is_done()) record_once();
    if (!send(*piece)) break;
  }
  record_once();
  if (!piece && piece.error().code != Errc::interrupted) log_fault(piece.error().message);
  return piece && piece->empty();
}

Result<HttpReply> whole_reply(UpstreamCall& call) {
  UpstreamCall::Head head = TRY(call.head());
  if (head.media_type.empty()) head.media_type = "application/json";
  std::string body = TRY(call.rest(kMostBodyBytes));
  return HttpReply{.status = head.status, .media_type = head.media_type, .body = std::move(body)};
}

/// Our error, with the two keys that OpenAI's has beside.
HttpReply chat_error(const Error& error, const std::vector<std::string>& notices) {
  const int status = status_for(error.code);
  Json body = to_json(error);
  body["error"]["type"] = status < 500 ? "invalid_request_error" : "server_error";
  body["error"]["param"] = nullptr;
  body["notices"] = notices;
  return json_reply(body, status);
}

}  // namespace

Result<std::string> upstream_base(std::string url) {
  if (url.empty()) return url;
  if (!is_web_address(url) || host_of(url).empty() || url.contains('?') || url.contains('#')) {
    return fail(Errc::usage,
                "The chat upstream must be a base URL, such as http://127.0.0.1:11434/v1. Give "
                "one with --upstream, or in the setting chat_upstream.");
  }
  while (url.ends_with('/')) url.pop_back();
  return std::ranges::count(url, '/') == 2 ? url + "/v1" : url;
}

Result<Download> Proxy::addressed(std::string_view path) const {
  if (upstream_.empty()) {
    return fail(Errc::model_unavailable,
                "This server has no chat upstream. Its owner can start it with --upstream URL, or "
                "set chat_upstream.");
  }
  Download download{.url = upstream_ + std::string(path), .most_idle_seconds = kMostIdleSeconds};
  const Path file = home_.path() / "keys" / "upstream";
  std::string stored = environment("KEEPSTONE_UPSTREAM_KEY").value_or("");
  if (stored.empty() && path_exists(file)) stored = TRY(read_file(file));
  const std::string_view key = trim(stored);
  if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) {
    return fail(Errc::invalid_settings,
                "The upstream's key must be one word. The owner can mend KEEPSTONE_UPSTREAM_KEY, "
                "or the file keys/upstream in the home.");
  }
  if (!key.empty()) download.headers.push_back(fmt("Authorization: Bearer {}", key));
  return download;
}

HttpReply Proxy::models(const HttpRequest& request) const {
  Result<HttpReply> reply = addressed("/models").and_then([&](Download download) {
    UpstreamCall call(home_.network(), std::move(download), std::nullopt,
                      [&] { return cancel_ || request.client_is_gone(); });
    return whole_reply(call);
  });
  return reply ? std::move(*reply) : chat_error(reply.error(), {});
}

HttpReply Proxy::chat(const HttpRequest& request, Caller caller, const std::string& body) const {
  Task task{.cancel = &cancel_};
  Result<HttpReply> relayed = relay(request, std::move(caller), body, task);
  HttpReply reply = relayed ? std::move(*relayed) : chat_error(relayed.error(), task.notices);
  if (!task.notices.empty()) {
    reply.headers.emplace_back(
        "Keepstone-Notices",
        Json(task.notices).dump(-1, ' ', true, Json::error_handler_t::replace));
  }
  return reply;
}

Result<HttpReply> Proxy::relay(const HttpRequest& request, Caller caller, std::string body,
                               Task& task) const {
  caller.transport = "proxy";
  caller.mind = request.header("Keepstone-Mind").value_or("");
  if (!caller.mind.empty() && !(is_plain_name(caller.mind) && caller.may_use(caller.mind))) {
    return fail(
        Errc::forbidden,
        "This token may not use the mind in Keepstone-Mind. Ask the owner for one that may.");
  }
  if (const std::string host = host_of(upstream_); !is_loopback(host)) caller.relays_to = host;
  Download download = TRY(addressed("/chat/completions"));
  download.headers.emplace_back("Content-Type: application/json");
  // Otherwise libcurl waits for leave to send a large body.
  download.headers.emplace_back("Expect:");

  Json parsed = TRY(parse_json(body));
  const Turn turn{home_, std::move(caller), TRY(Chat::read(parsed)), request.bearer_token(),
                  request.header("Keepstone-Conversation").value_or("")};
  if (const std::string memory = TRY(turn.recall(task)); !memory.empty()) {
    add_to_last_question(parsed, memory);
    body = to_line(parsed);
  }
  if (!turn.may_record()) {
    task.notice("This chat is not recorded. Its token may only read: use one with --scope write.");
  }

  const auto call = std::make_shared<UpstreamCall>(
      home_.network(), std::move(download), std::move(body),
      [this, &request] { return cancel_ || request.client_is_gone(); });
  const UpstreamCall::Head head = TRY(call->head());
  const bool is_success = head.status / 100 == 2;
  if (is_success && fold_case(head.media_type).starts_with("text/event-stream")) {
    turn.warn_ahead(task);
    return HttpReply{.status = head.status,
                     .media_type = head.media_type,
                     .headers = {{"X-Accel-Buffering", "no"}},
                     .stream = [this, call, turn](const SendBytes& send) {
                       return pass_events(*call, turn, send, Task{.cancel = &cancel_});
                     }};
  }
  HttpReply reply = TRY(whole_reply(*call));
  RelayedAnswer completion;
  if (is_success) completion.read_whole(reply.body);
  if (const auto kept = turn.record(completion, task); !kept) task.notice(kept.error().message);
  return reply;
}

}  // namespace keepstone
