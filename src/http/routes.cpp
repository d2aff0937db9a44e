// The router's table: what answers each path.

#include "api/identity/admission.h"
#include "api/sync/wire.h"
#include "http/app.h"
#include "http/changes.h"
#include "http/exchange.h"
#include "http/live_editing.h"
#include "http/openapi.h"
#include "http/sign_in.h"
#include "mcp/streamable_http.h"

namespace keepstone {
namespace {

constexpr std::size_t kUsualBodyBytes = std::size_t{16} << 20;
constexpr std::size_t kSmallBodyBytes = 4096;

Result<Json> input_in(std::string_view body) { return parse_request(body.empty() ? "{}" : body); }

HttpReply reply_for(const Result<Json>& reply) {
  return reply ? json_reply(*reply) : error_reply(reply.error());
}

Result<Json> stop_one_call(WorkBoard& board, std::string_view body) {
  static constexpr std::array kKeys = {Parameter{.name = "id",
                                                 .type = Parameter::Type::integer,
                                                 .placeholder = "ID",
                                                 .place = Parameter::Place::argument,
                                                 .is_required = true}};
  const Request request = TRY(Request::check(TRY(input_in(body)), kKeys));
  const std::int64_t id = request.integer("id").value_or(0);
  if (board.stop(id)) return Json{{"stopping", id}};
  return fail(Errc::not_found, "No work under way has that id. It may have just ended.");
}

}  // namespace

void Router::add_routes() {
  using Asked = const Exchange&;
  using Sent = const std::string&;
  const auto open_page = [](HttpReply reply) {
    return Route{Door::open, 0, [reply = std::move(reply)](Asked, Sent) { return reply; }};
  };
  for (auto& [path, page] : app_pages())
    (routes_[path]["GET"] = open_page(std::move(page))).is_of_the_app = true;
  routes_["/healthz"]["GET"] = open_page(json_reply({{"status", "ok"}}));
  routes_["/openapi.json"]["GET"] = open_page(json_reply(openapi_document()));
  routes_["/metrics"]["GET"].answer = [this](Asked, Sent) {
    return HttpReply{.media_type = "text/plain; version=0.0.4; charset=utf-8",
                     .body = metrics_.text(home_.minds().open_minds(), under_way_)};
  };
  const auto mcp = [this](Asked asked, Sent body) {
    McpHttpReply reply = answer_mcp_post(
        home_, asked.caller, body,
        [&](std::string_view name) { return asked.request.header(name); }, cancel_);
    return HttpReply{.status = reply.status, .body = std::move(reply.body)};
  };
  routes_["/mcp"]["POST"] = {Door::token, kUsualBodyBytes, mcp};
  routes_["/v1/models"]["GET"].answer = [this](Asked asked, Sent) {
    return proxy_.models(asked.request);
  };
  const auto chat = [this](Asked asked, Sent body) {
    return proxy_.chat(asked.request, asked.caller, body);
  };
  routes_["/v1/chat/completions"]["POST"] = {Door::token, kMostBodyBytes, chat};
  for (const Operation& operation : operations()) {
    routes_[fmt("/v1/{}", operation.name)]["POST"] = {
        Door::token, operation.name == "upload" ? kMostBodyBytes : kUsualBodyBytes,
        [this, &operation](Asked asked, Sent body) {
          if (operation.name == "chat") return converse(operation, asked, input_in(body));
          return operate(operation, asked.caller, input_in(body));
        }};
  }
  const auto sync = [this](Asked, Sent frame) {
    return HttpReply{.media_type = "application/octet-stream", .body = switchboard_.answer(frame)};
  };
  routes_[std::string(kSyncPath)]["POST"] = {Door::open, kLongestSyncFrame + kSmallBodyBytes, sync};
  const auto upload_file = [this](Asked asked, Sent) {
    const Result<std::shared_ptr<File>> file = asked.spool ? asked.spool->file() : nullptr;
    if (!file) return error_reply(file.error());
    return operate(*find_operation("upload"), asked.caller, upload_options(asked.request), *file);
  };
  routes_[std::string(kFileRoute)]["POST"] = {Door::token, kLargestSentFile, upload_file};
}

void Router::add_routes_of_the_owner() {
  using Asked = const Exchange&;
  using Sent = const std::string&;
  const auto sign_in = [this](Asked asked, Sent body) {
    const Result<Json> input = parse_request(body);
    if (!input) return error_reply(input.error());
    const Result<Json> reply = answer_sign_in(home_, *input);
    return reply ? json_reply(*reply) : turn_away(asked.request, reply.error());
  };
  const auto sign_out = [this](Asked asked, Sent) {
    return reply_for(answer_sign_out(home_, asked.caller));
  };
  const auto work = [this](Asked, Sent) { return json_reply({{"work", board_.list()}}); };
  const auto stop = [this](Asked asked, Sent body) {
    const Result<void> trusted = check_trust_or_grant(home_, asked.caller, TrustLevel::low);
    return reply_for(trusted.and_then([&] { return stop_one_call(board_, body); }));
  };
  const auto changes = [this](Asked, Sent body) {
    const Result<Json> input = input_in(body);
    return reply_for(input ? answer_changes(home_, *input) : input);
  };
  const auto live = [this](Asked asked, Sent) {
    return answer_live_editing(home_, asked.request, asked.caller.browser, is_closed_);
  };
  routes_["/live"]["GET"] = {Door::owner, 0, live};
  routes_["/signin"]["POST"] = {Door::open, kSmallBodyBytes, sign_in};
  routes_["/signout"]["POST"] = {Door::owner, kSmallBodyBytes, sign_out};
  routes_["/work"]["GET"] = {Door::owner, 0, work};
  routes_["/work/stop"]["POST"] = {Door::owner, kSmallBodyBytes, stop};
  routes_["/changes"]["POST"] = {Door::owner, kSmallBodyBytes, changes};
}

}  // namespace keepstone
