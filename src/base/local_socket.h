#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/files.h"

namespace keepstone {

/// A Unix socket that carries one message each way. Whoever can reach its file can use it, so keep
/// that in a private folder.
class LocalSocket {
 public:
  /// Replaces any socket at `path`.
  [[nodiscard]] static Result<LocalSocket> listen(const Path& path);
  [[nodiscard]] static Result<LocalSocket> connect(const Path& path);
  /// Two ends, to share with a child process.
  [[nodiscard]] static Result<std::pair<LocalSocket, LocalSocket>> pair();

  /// Nothing if nobody came in time.
  [[nodiscard]] std::optional<LocalSocket> accept(std::chrono::milliseconds patience) const;

  /// Sends all that this end has to say. False if the other has gone.
  bool send(std::string_view message) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] Result<std::string> receive(std::chrono::milliseconds patience) const;

 private:
  explicit LocalSocket(File file) : file_(std::move(file)) {}

  File file_;
};

}  // namespace keepstone
