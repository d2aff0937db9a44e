#include "http/router.h"

#include "access/browsers.h"
#include "api/sync/wire.h"
#include "base/text.h"
#include "http/exchange.h"
#include "http/live_answer.h"

namespace keepstone {
namespace {

HttpReply slow_down(std::string message) {
  HttpReply reply = error_reply(429, {Errc::over_limit, std::move(message)});
  reply.headers.emplace_back("Retry-After", "1");
  return reply;
}

/// Whether `upload` would get as far as the file. If not, its refusal need not wait for the body.
bool is_worth_receiving(const HttpRequest& request, const Caller& caller) {
  const Operation& upload = *find_operation("upload");
  Result<Json> options = upload_options(request);
  if (!options || caller.grant.permission < upload.permission) return false;
  options->erase("mind");
  return Request::check(*options, upload.parameters).has_value();
}

}  // namespace

Router::Router(Home& home, Sites sites, std::string upstream, const std::atomic<bool>& cancel)
    : home_(home),
      sites_(std::move(sites)),
      cancel_(cancel),
      proxy_(home, std::move(upstream), cancel),
      by_token_(static_cast<double>(home.settings().requests_per_second),
                2 * static_cast<double>(home.settings().requests_per_second)) {
  add_routes();
  add_routes_of_the_owner();
}

Admission Router::admit(HttpRequest request) {
  const auto exchange = std::make_shared<Exchange>(std::move(request), under_way_);
  std::expected<const Route*, HttpReply> route = check(*exchange);
  Admission admission{.most_bytes = route ? (*route)->most_bytes : 0};
  if (route && exchange->request.path == kFileRoute) {
    if (is_worth_receiving(exchange->request, exchange->caller)) {
      exchange->spool.emplace(home_, exchange->length);
      admission.receive = [this, exchange](std::string_view bytes) {
        exchange->spool->add(bytes);
        return !cancel_;
      };
    } else {
      admission.most_bytes = 0;
    }
  }
  admission.answer = [this, exchange, route = std::move(route)](const Result<std::string>& body) {
    const HttpRequest& head = exchange->request;
    HttpReply reply;
    try {
      if (route && body) {
        reply = (*route)->answer(*exchange, *body);
      } else {
        reply = route ? error_reply(body.error()) : route.error();
      }
    } catch (const std::exception& thrown) {
      reply = error_reply(error_for(thrown));
    }
    std::ranges::move(sites_.sharing_headers(head), std::back_inserter(reply.headers));
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - exchange->began;
    metrics_.count(label_of(head.path), reply.status, took.count());
    return reply;
  };
  return admission;
}

std::string Router::label_of(const std::string& path) const {
  const auto methods = routes_.find(path);
  if (methods == routes_.end()) return "other";
  return methods->second.begin()->second.is_of_the_app ? "/" : path;
}

std::expected<const Router::Route*, HttpReply> Router::check(Exchange& exchange) {
  using Refusal = std::unexpected<HttpReply>;
  const HttpRequest& request = exchange.request;
  // A device proves itself by its key, whatever name it knows this machine by. A page cannot post
  // without an Origin.
  const bool is_of_a_device = request.path == kSyncPath && !request.header("Origin");
  if (const auto site = sites_.check(request); !site && !is_of_a_device)
    return Refusal(error_reply(site.error()));
  if (is_closed_) {
    return Refusal(error_reply({Errc::busy, "The server is stopping. Try again once it is back."}));
  }
  const auto methods = routes_.find(request.path);
  if (methods == routes_.end()) {
    return Refusal(error_reply({Errc::not_found, "There is no such path. See /openapi.json."}));
  }
  const auto found = methods->second.find(request.method == "HEAD" ? "GET" : request.method);
  if (found == methods->second.end()) {
    const std::string allowed = join(std::views::keys(methods->second), ", ");
    HttpReply reply = request.method == "OPTIONS"
                          ? HttpReply{.status = 204}
                          : error_reply(405, {Errc::usage, fmt("This path takes {}.", allowed)});
    reply.headers.emplace_back("Allow", allowed);
    return Refusal(std::move(reply));
  }
  const Route& route = found->second;
  if (route.door != Door::open) {
    const std::string token = request.bearer_token();
    Result<Caller> caller = caller_with(token);
    if (!caller) return Refusal(turn_away(request, caller.error()));
    if (!by_token_.allows(std::string(bytes_of(sha256({token}))))) {
      return Refusal(slow_down(
          "This token is making too many requests. Slow down, or ask the owner to raise the "
          "setting requests_per_second."));
    }
    // The owner is held to no consent, and what goes by these reaches a model.
    if (caller->is_owner() && (request.path == "/mcp" || request.path == "/v1/chat/completions")) {
      return Refusal(error_reply({Errc::forbidden,
                                  "An agent or a chat client needs a token of its own, from "
                                  "`keepstone token create NAME`."}));
    }
    if (route.door == Door::owner && !caller->is_owner())
      return Refusal(error_reply({Errc::forbidden, "Only the owner's browser may do that."}));
    exchange.caller = std::move(*caller);
  }
  const auto length = parse_integer(request.header("Content-Length").value_or("0"));
  if (!length || *length < 0) {
    return Refusal(error_reply({Errc::usage, "Content-Length must be one whole number."}));
  }
  exchange.length = *length;
  if (request.path == kFileRoute && *length > kLargestSentFile) {
    return Refusal(
        error_reply({Errc::too_large,
                     fmt("The file is over {}. Run `keepstone import` on the server's machine.",
                         format_size(kLargestSentFile))}));
  }
  if (route.most_bytes > 0 && std::cmp_greater(*length, route.most_bytes)) {
    return Refusal(error_reply(
        {Errc::too_large, fmt("The body is over {} bytes. Send it in smaller parts.",
                              with_commas(static_cast<std::int64_t>(route.most_bytes)))}));
  }
  return &route;
}

Result<Caller> Router::caller_with(const std::string& token) {
  if (token.empty()) {
    return fail(Errc::unauthenticated,
                "This needs a token, sent as `Authorization: Bearer TOKEN`. The owner makes one "
                "with `keepstone token create NAME`.");
  }
  // Never cached, so that a revocation holds from the next request.
  if (std::optional<Grant> grant = TRY(grant_of_token(home_.registry(), token)))
    return Caller{std::move(*grant), "http"};
  if (const std::optional<Browser> browser = TRY(browser_of_token(home_.registry(), token))) {
    return Caller{.grant = {.permission = Permission::owner, .read_budget = 0},
                  .transport = "http",
                  .browser = browser->id};
  }
  return fail(Errc::unauthenticated,
              "That token is unknown or was revoked. The owner makes one with "
              "`keepstone token create NAME`, or signs a browser in with `keepstone signin`.");
}

HttpReply Router::turn_away(const HttpRequest& request, const Error& error) {
  if (error.code != Errc::unauthenticated) {
    // The cause names local files, and nobody knows yet who is asking.
    if (failures_by_peer_.allows(request.peer)) log_fault(error.message);
    return error_reply({error.code, "Tokens cannot be checked now. The server's log says why."});
  }
  home_.audit().note_stranger("http");
  if (failures_by_peer_.allows(request.peer)) return error_reply(error);
  return slow_down("Too many requests from this address had no valid token. Check the token.");
}

HttpReply Router::operate(const Operation& operation, const Caller& caller,
                          const Result<Json>& input, std::shared_ptr<File> sent_file) {
  if (operation.is_local_only) {
    return error_reply({Errc::forbidden, fmt("That is for the command line only. Run "
                                             "`keepstone {}` on the server's machine.",
                                             operation.name)});
  }
  if (!input) return error_reply(input.error());
  const bool is_shown =
      caller.is_owner() && WorkBoard::shows(operation.name, text_at(*input, "action"));
  const std::shared_ptr<Task> task = is_shown
                                         ? board_.begin(operation.name, text_at(*input, "mind"))
                                         : std::make_shared<Task>(Task{.cancel = &cancel_});
  const Result<Json> reply = invoke(operation, *input, caller, home_, *task, std::move(sent_file));
  if (!reply) return error_reply(reply.error(), task->notices);
  // A controller that looks only at the status of `body check` must be stopped too.
  return json_reply(*reply, reply->value("allowed", true) ? 200 : 403);
}

HttpReply Router::converse(const Operation& chat, const Exchange& exchange,
                           const Result<Json>& input) {
  if (!input || !exchange.caller.is_owner()) return operate(chat, exchange.caller, input);
  const std::shared_ptr<Task> task = board_.begin(chat.name, text_at(*input, "mind"));
  const std::int64_t id = board_.id_of(*task);
  // The exchange lives until its reply has been sent, and `take_turn` keeps the task as long.
  LiveAnswer answer{
      .task = *task,
      .take_turn = [this, &chat, &exchange, task,
                    asked = *input] { return invoke(chat, asked, exchange.caller, home_, *task); },
      .client_is_gone = exchange.request.client_is_gone,
      .stop = [this, id] { std::ignore = board_.stop(id); }};
  if (!wants_events(exchange.request)) return answer.whole();
  return {.media_type = std::string(kEventStream),
          .headers = {{"X-Accel-Buffering", "no"}, {std::string(kWorkHeader), std::to_string(id)}},
          .stream = [answer = std::move(answer)](const SendBytes& send) {
            return answer.stream(send);
          }};
}

}  // namespace keepstone
