#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "api/home.h"
#include "api/server_address.h"

namespace keepstone {

inline constexpr std::string_view kUsualListen = "127.0.0.1:7437";

struct ServerOptions {
  /// HOST:PORT. Port 0 is any that is free.
  std::string listen{kUsualListen};
  /// PEM files. Both, or neither.
  std::string tls_certificate;
  std::string tls_key;
  /// Allows plain HTTP beyond loopback, for use behind a proxy that adds TLS.
  bool without_tls = false;
  /// Names that may be in the Host header, and web origins that may call, beside the server's own.
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  /// In place of the setting chat_upstream.
  std::string upstream;
  /// In place of the two files, a self-signed certificate that the home keeps.
  bool keeps_a_certificate = false;
  /// HOST or HOST:PORT, where other devices reach it. Unless given, it follows from `listen`.
  std::string advertised;

  [[nodiscard]] bool has_tls() const { return keeps_a_certificate || !tls_certificate.empty(); }
};

struct Listening {
  ServerAddress address;
  std::vector<std::string> notices;
};

/// Serves until `stopping`, then finishes the requests under way.
[[nodiscard]] Result<void> serve(Home& home, const ServerOptions& options,
                                 const std::function<void(const Listening&)>& on_listening,
                                 const std::atomic<bool>& stopping);

}  // namespace keepstone
