#include "http/reach.h"

#include "base/network.h"
#include "http/own_names.h"
#include "http/sites.h"

namespace keepstone {
namespace {

/// No browser opens the address that stands for all of them.
std::string local_host_of(const ServerOptions& options) {
  const std::string host = host_in(options.listen);
  if (host == "0.0.0.0") return "127.0.0.1";
  return host == "[::]" ? "[::1]" : host;
}

/// Empty if other devices cannot reach it.
std::string reachable_host_of(const ServerOptions& options) {
  if (!options.advertised.empty()) return host_in(options.advertised);
  std::string host = host_in(options.listen);
  if (is_loopback(host)) return "";
  if (!options.allowed_hosts.empty()) return host_in(options.allowed_hosts.front());
  if (host == local_host_of(options)) return host;
  for (const std::string& address : own_addresses()) {
    if (host == "[::]" || !address.starts_with('[')) return address;
  }
  return "";
}

}  // namespace

ServerAddress address_of(const ServerOptions& options, int port, std::string fingerprint) {
  const auto url_at = [&](const std::string& host) {
    return fmt("{}://{}:{}", options.has_tls() ? "https" : "http", host, port);
  };
  ServerAddress address{.local = url_at(local_host_of(options)),
                        .fingerprint = std::move(fingerprint)};
  const std::string host = reachable_host_of(options);
  if (!host.empty()) address.reachable = url_at(host);
  if (options.advertised.empty()) return address;
  // With --no-tls, what is advertised is the proxy that adds it.
  if (options.without_tls || !port_of("http://" + options.advertised).empty())
    address.reachable =
        (options.has_tls() || options.without_tls ? "https://" : "http://") + options.advertised;
  return address;
}

Result<KeptCertificate> certificate_for(Home& home, const ServerOptions& options) {
  std::vector<std::string> needed = {local_host_of(options), reachable_host_of(options)};
  for (const std::string& given : options.allowed_hosts) needed.push_back(host_in(given));
  std::erase(needed, "");
  std::vector<std::string> others = {"localhost", "127.0.0.1", "[::1]"};
  others.append_range(own_host_names());
  others.append_range(own_addresses());
  return keep_certificate(home.path(), needed, others, home.effects().now());
}

}  // namespace keepstone
