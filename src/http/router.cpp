#include "http/router.h"

#include "base/text.h"
#include "http/openapi.h"
#include "mcp/streamable_http.h"

namespace keepstone {
namespace {

constexpr std::size_t kUsualBodyBytes = std::size_t{16} << 20;
constexpr std::size_t kSignInBytes = 4096;

HttpReply slow_down(std::string message) {
  HttpReply reply = error_reply(429, {Errc::over_limit, std::move(message)});
  reply.headers.emplace_back("Retry-After", "1");
  return reply;
}

}  // namespace

/// One request, which is under way for as long as this lives.
struct Router::Exchange {
  Exchange(HttpRequest head, std::atomic<std::int64_t>& counter)
      : request(std::move(head)), under_way(counter) {
    ++under_way;
  }
  Exchange(const Exchange&) = delete;
  ~Exchange() { --under_way; }

  HttpRequest request;
  std::atomic<std::int64_t>& under_way;
  Caller caller{.transport = "http"};
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

Router::Router(Home& home, Sites sites, std::string upstream, const std::atomic<bool>& cancel)
    : home_(home),
      sites_(std::move(sites)),
      cancel_(cancel),
      proxy_(home, std::move(upstream), cancel),
      sign_in_(home.effects()),
      by_token_(static_cast<double>(home.settings().requests_per_second),
                2 * static_cast<double>(home.settings().requests_per_second)) {
  add_routes();
}

void Router::add_routes() {
  using Head = const HttpRequest&;
  using Who = const Caller&;
  using Sent = const std::string&;
  const auto open_page = [](HttpReply reply) {
    return Route{false, 0, [reply = std::move(reply)](Head, Who, Sent) { return reply; }};
  };
  routes_["/"]["GET"] = open_page(sign_in_page());
  routes_["/healthz"]["GET"] = open_page(json_reply({{"status", "ok"}}));
  routes_["/openapi.json"]["GET"] = open_page(json_reply(openapi_document()));
  routes_["/signin"]["POST"] = {
      false, kSignInBytes, [this](Head request, Who, Sent body) { return sign_in(request, body); }};
  routes_["/metrics"]["GET"].answer = [this](Head, Who, Sent) {
    return HttpReply{.media_type = "text/plain; version=0.0.4; charset=utf-8",
                     .body = metrics_.text(home_.minds().open_minds(), under_way_)};
  };
  const auto mcp = [this](Head request, Who caller, Sent body) {
    McpHttpReply reply = answer_mcp_post(
        home_, caller, body, [&](std::string_view name) { return request.header(name); }, cancel_);
    return HttpReply{.status = reply.status, .body = std::move(reply.body)};
  };
  routes_["/mcp"]["POST"] = {true, kUsualBodyBytes, mcp};
  routes_["/v1/models"]["GET"].answer = [this](Head request, Who, Sent) {
    return proxy_.models(request);
  };
  routes_["/v1/chat/completions"]["POST"] = {
      true, kMostBodyBytes,
      [this](Head request, Who caller, Sent body) { return proxy_.chat(request, caller, body); }};
  for (const Operation& operation : operations()) {
    routes_[fmt("/v1/{}", operation.name)]["POST"] = {
        true, operation.name == "upload" ? kMostBodyBytes : kUsualBodyBytes,
        [this, &operation](Head, Who caller, Sent body) {
          return operate(operation, caller, body);
        }};
  }
}

Admission Router::admit(HttpRequest request) {
  const auto exchange = std::make_shared<Exchange>(std::move(request), under_way_);
  std::expected<const Route*, HttpReply> route = check(*exchange);
  const std::size_t most_bytes = route ? (*route)->most_bytes : 0;
  const auto answer = [this, exchange, route = std::move(route)](const Result<std::string>& body) {
    const HttpRequest& head = exchange->request;
    HttpReply reply;
    try {
      if (route && body) {
        reply = (*route)->answer(head, exchange->caller, *body);
      } else {
        reply = route ? error_reply(body.error()) : route.error();
      }
    } catch (const std::exception& thrown) {
      reply = error_reply(error_for(thrown));
    }
    std::ranges::move(sites_.sharing_headers(head), std::back_inserter(reply.headers));
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - exchange->began;
    metrics_.count(routes_.contains(head.path) ? head.path : "other", reply.status, took.count());
    return reply;
  };
  return {most_bytes, answer};
}

std::expected<const Router::Route*, HttpReply> Router::check(Exchange& exchange) {
  using Refusal = std::unexpected<HttpReply>;
  const HttpRequest& request = exchange.request;
  if (const auto site = sites_.check(request); !site) return Refusal(error_reply(site.error()));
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
  if (route.needs_token) {
    const std::string token = request.bearer_token();
    Result<Grant> grant = grant_for(token);
    if (!grant) return Refusal(turn_away(request, grant.error()));
    if (!by_token_.allows(std::string(bytes_of(sha256({token}))))) {
      return Refusal(slow_down(
          "This token is making too many requests. Slow down, or ask the owner to raise the "
          "setting requests_per_second."));
    }
    // The owner is held to no consent, and what goes by these reaches a model.
    if (grant->permission == Permission::owner &&
        (request.path == "/mcp" || request.path == "/v1/chat/completions")) {
      return Refusal(error_reply({Errc::forbidden,
                                  "An agent or a chat client needs a token of its own, from "
                                  "`keepstone token create NAME`."}));
    }
    exchange.caller.grant = std::move(*grant);
  }
  const auto length = parse_integer(request.header("Content-Length").value_or("0"));
  if (!length || *length < 0) {
    return Refusal(error_reply({Errc::usage, "Content-Length must be one whole number."}));
  }
  if (route.most_bytes > 0 && std::cmp_greater(*length, route.most_bytes)) {
    return Refusal(error_reply(
        {Errc::too_large, fmt("The body is over {} bytes. Send it in smaller parts.",
                              with_commas(static_cast<std::int64_t>(route.most_bytes)))}));
  }
  return &route;
}

Result<Grant> Router::grant_for(const std::string& token) {
  if (token.empty()) {
    return fail(Errc::unauthenticated,
                "This needs a token, sent as `Authorization: Bearer TOKEN`. The owner makes one "
                "with `keepstone token create NAME`.");
  }
  if (sign_in_.is_session(token)) return Grant{.permission = Permission::owner, .read_budget = 0};
  // Never cached, so that a revocation holds from the next request.
  std::optional<Grant> grant = TRY(grant_of_token(home_.registry(), token));
  if (grant) return std::move(*grant);
  return fail(Errc::unauthenticated,
              "That token is unknown or was revoked. The owner makes one with "
              "`keepstone token create NAME`.");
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

HttpReply Router::sign_in(const HttpRequest& request, const std::string& body) {
  const Result<Json> input = parse_request(body);
  if (!input) return error_reply(input.error());
  const Result<std::string> token = sign_in_.exchange(text_at(*input, "code"));
  return token ? json_reply({{"token", *token}}) : turn_away(request, token.error());
}

HttpReply Router::operate(const Operation& operation, const Caller& caller,
                          const std::string& body) {
  if (operation.is_local_only) {
    return error_reply({Errc::forbidden, fmt("That is for the command line only. Run "
                                             "`keepstone {}` on the server's machine.",
                                             operation.name)});
  }
  Task task{.cancel = &cancel_};
  const Result<Json> reply =
      parse_request(body.empty() ? "{}" : std::string_view(body)).and_then([&](const Json& input) {
        return invoke(operation, input, caller, home_, task);
      });
  return reply ? json_reply(*reply) : error_reply(reply.error(), task.notices);
}

}  // namespace keepstone
