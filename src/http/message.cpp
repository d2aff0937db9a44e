#include "http/message.h"

#include <cstdio>

#include <ranges>

#include "base/text.h"

namespace keepstone {

std::optional<std::string> HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(fold_case(name));
  return found == headers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> HttpRequest::socket_option(std::string_view key) const {
  const std::string offered = header("Sec-WebSocket-Protocol").value_or("");
  for (const auto part : std::views::split(offered, ',')) {
    const std::string_view offer = trim(std::string_view(part));
    if (offer.starts_with(fmt("{}.", key))) return std::string(offer.substr(key.size() + 1));
  }
  return std::nullopt;
}

std::string HttpRequest::bearer_token() const {
  if (std::optional<std::string> token = socket_option("bearer")) return std::move(*token);
  constexpr std::string_view kScheme = "bearer ";
  const std::string value = header("Authorization").value_or("");
  if (!is_ascii(value) || fold_case(value.substr(0, kScheme.size())) != kScheme) return {};
  return std::string(trim(std::string_view(value).substr(kScheme.size())));
}

int status_for(Errc code) {
  switch (code) {
    case Errc::usage:
    case Errc::invalid_input: return 400;
    case Errc::unauthenticated: return 401;
    case Errc::forbidden: return 403;
    case Errc::not_found: return 404;
    case Errc::ambiguous:
    case Errc::paused:
    case Errc::locked:
    case Errc::needs_confirmation: return 409;
    case Errc::erased: return 410;
    case Errc::too_large: return 413;
    case Errc::over_limit: return 429;
    case Errc::unreachable: return 502;
    case Errc::model_unavailable:
    case Errc::interrupted:
    case Errc::busy: return 503;
    case Errc::disk_full: return 507;
    case Errc::invalid_settings:
    case Errc::needs_upgrade:
    case Errc::corrupt:
    case Errc::io:
    case Errc::internal: break;
  }
  return 500;
}

HttpReply json_reply(const Json& body, int status) {
  return {.status = status, .body = to_line(body) + '\n'};
}

HttpReply error_reply(const Error& error, const std::vector<std::string>& notices) {
  Json body = to_json(error);
  body["notices"] = notices;
  HttpReply reply = json_reply(body, status_for(error.code));
  if (error.code == Errc::unauthenticated) {
    reply.headers.emplace_back("WWW-Authenticate", "Bearer realm=\"keepstone\"");
  }
  // A read budget comes back by the hour, and a lock is soon free.
  if (error.code == Errc::over_limit) reply.headers.emplace_back("Retry-After", "600");
  if (error.code == Errc::busy) reply.headers.emplace_back("Retry-After", "1");
  return reply;
}

HttpReply error_reply(int status, const Error& error) {
  return {.status = status, .body = error_reply(error).body};
}

void log_fault(std::string_view message) {
  std::fputs(fmt("keepstone: {}\n", message).c_str(), stderr);
}

}  // namespace keepstone
