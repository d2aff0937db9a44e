#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace keepstone {

/// A connection that has become a WebSocket, for one thread.
class WebSocket {
 public:
  /// The subprotocol that a client must offer. Its other offers are `KEY.VALUE`, since a browser
  /// can set no header, and a URL ends up in logs.
  static constexpr std::string_view kProtocol = "keepstone";

  enum class Heard : std::uint8_t { nothing, message, end };

  virtual ~WebSocket() = default;

  /// Waits no longer than `patience` for a binary message to begin.
  [[nodiscard]] virtual Heard receive(std::string& message, std::chrono::milliseconds patience) = 0;
  /// False if the client has gone.
  [[nodiscard]] virtual bool send(std::string_view message) = 0;
  virtual void close(std::uint16_t code, const std::string& reason) = 0;
};

}  // namespace keepstone
