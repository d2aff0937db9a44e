#include "http/sites.h"

#include "base/network.h"
#include "base/text.h"
#include "http/own_names.h"

namespace keepstone {

std::string host_in(std::string_view authority) {
  const auto belongs = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(".-_:[]").contains(c);
  };
  if (authority.empty() || !std::ranges::all_of(authority, belongs)) return {};
  return host_of(fmt("http://{}/", authority));
}

Result<Sites> Sites::from(const ServerOptions& options) {
  Sites sites;
  sites.hosts_ = {"localhost", host_in(options.listen)};
  if (!options.advertised.empty()) sites.hosts_.push_back(host_in(options.advertised));
  if (options.keeps_a_certificate) sites.hosts_.append_range(own_host_names());
  for (const std::string& given : options.allowed_hosts) {
    if (sites.hosts_.emplace_back(host_in(given)).empty()) {
      return fail(Errc::usage, "--allow-host takes a name, such as memory.example.org.");
    }
  }
  for (const std::string& given : options.allowed_origins) {
    std::string origin = fold_case(given);
    if (origin.ends_with('/')) origin.pop_back();
    const std::size_t mark = origin.find("://");
    if (mark == std::string::npos || mark == 0 || host_in(origin.substr(mark + 3)).empty()) {
      return fail(Errc::usage,
                  "--allow-origin takes a scheme and a host with no path, such as "
                  "https://chat.example.org or http://localhost:3000.");
    }
    sites.origins_.push_back(std::move(origin));
  }
  if (!options.has_tls()) sites.schemes_.emplace_back("http://");
  if (options.has_tls() || options.without_tls) {
    sites.schemes_.emplace_back("https://");
  }
  return sites;
}

Result<void> Sites::check(const HttpRequest& request) const {
  const std::string authority = request.header("Host").value_or("");
  const std::string host = host_in(authority);
  if (host.empty() || (!is_ip_address(host) && !std::ranges::contains(hosts_, host))) {
    return fail(Errc::forbidden,
                "This server does not answer to the name in the Host header. Its owner can add "
                "the name with `keepstone serve --allow-host NAME`.");
  }
  const std::optional<std::string> given = request.header("Origin");
  if (!given) return {};
  const std::string origin = fold_case(*given);
  const auto is_own = [&](const std::string& scheme) {
    return origin == scheme + fold_case(authority);
  };
  if (std::ranges::any_of(schemes_, is_own) || std::ranges::contains(origins_, origin)) return {};
  return fail(Errc::forbidden,
              "Pages from that origin may not call this server. Its owner can allow them with "
              "`keepstone serve --allow-origin ORIGIN`.");
}

std::vector<std::pair<std::string, std::string>> Sites::sharing_headers(
    const HttpRequest& request) const {
  const std::string origin = request.header("Origin").value_or("");
  if (!std::ranges::contains(origins_, fold_case(origin))) return {};
  std::vector<std::pair<std::string, std::string>> headers = {
      {"Access-Control-Allow-Origin", origin},
      {"Access-Control-Expose-Headers", "Keepstone-Notices, Retry-After, WWW-Authenticate"},
      {"Vary", "Origin"}};
  if (request.method == "OPTIONS") {
    headers.emplace_back("Access-Control-Allow-Methods", "GET, POST");
    headers.emplace_back(
        "Access-Control-Allow-Headers",
        request.header("Access-Control-Request-Headers").value_or("Authorization, Content-Type"));
    headers.emplace_back("Access-Control-Max-Age", "600");
  }
  return headers;
}

}  // namespace keepstone
