#pragma once

#include <optional>
#include <string>

#include "api/home.h"
#include "api/sync/wire.h"

namespace keepstone {

/// The dialling end of an encrypted line to another device's server. Nothing says yet who is there.
class SyncLine {
 public:
  /// `address` is HOST:PORT, or a base URL. `subject` is a mind's id, or a code's slot.
  [[nodiscard]] static Result<SyncLine> dial(Home& home, std::string_view address, FrameKind kind,
                                             std::string_view subject, std::string_view code,
                                             const Task& task);

  /// `step` is a `SyncStep` or a `LineStep`.
  [[nodiscard]] Result<std::string> ask(auto step, std::string_view request) {
    return send(std::to_underlying(step), request);
  }

  [[nodiscard]] const Channel& channel() const { return channel_; }
  /// With the scheme that the server turned out to speak.
  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  SyncLine(Network network, std::string url, std::string id, const Channel& channel,
           const Task& task)
      : network_(std::move(network)),
        url_(std::move(url)),
        id_(std::move(id)),
        channel_(channel),
        task_(&task) {}

  [[nodiscard]] Result<std::string> send(std::uint8_t step, std::string_view request);
  [[nodiscard]] Result<std::string> send_frame(std::uint8_t step, std::string_view request);

  Network network_;
  std::string url_;
  std::string id_;
  Channel channel_;
  const Task* task_;
};

}  // namespace keepstone
