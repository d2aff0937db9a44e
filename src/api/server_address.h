#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace keepstone {

/// Tells other processes where a home is served, for as long as this and its process live.
class PublishedAddress {
 public:
  PublishedAddress(Path home, std::string address)
      : home_(std::move(home)), address_(std::move(address)) {}

  /// Does nothing while another server's address stands. Call it again to take over from that one.
  [[nodiscard]] Result<void> publish();

 private:
  Path home_;
  std::string address_;
  std::optional<FileLock> lock_;
};

/// Such as "http://127.0.0.1:7437". Nothing if no server runs on this home.
[[nodiscard]] std::optional<std::string> running_server(const Path& home);

[[nodiscard]] inline std::string sign_in_url(std::string_view address, std::string_view code) {
  return fmt("{}/#signin={}", address, code);
}

}  // namespace keepstone
