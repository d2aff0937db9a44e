#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace keepstone {

struct ServerAddress {
  /// For this machine, such as "http://127.0.0.1:7437".
  std::string local;
  /// The same for other devices. Empty if none can reach it.
  std::string reachable;
  /// Of its certificate, if that is self-signed by `serve --tls`.
  std::string fingerprint;
};

/// Tells other processes where a home is served, for as long as this and its process live.
class PublishedAddress {
 public:
  PublishedAddress(Path home, ServerAddress address)
      : home_(std::move(home)), address_(std::move(address)) {}

  /// Does nothing while another server's address stands. Call it again to take over from that one.
  [[nodiscard]] Result<void> publish();
  /// For the next `publish`.
  void change(ServerAddress address);

 private:
  Path home_;
  ServerAddress address_;
  std::optional<FileLock> lock_;
};

/// Nothing if no server runs on this home.
[[nodiscard]] std::optional<ServerAddress> running_server(const Path& home);

[[nodiscard]] inline std::string sign_in_url(std::string_view address, std::string_view code) {
  return fmt("{}/#signin={}", address, code);
}

}  // namespace keepstone
