#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "senses/dbus.h"

namespace keepstone {

/// A Linux desktop, through one connection to its accessibility bus (AT-SPI). It asks rather than
/// subscribes, so no keystroke or content of a window is ever sent to it. For one thread at a time.
class Desktop {
 public:
  struct Focus {
    BusObject application;
    BusObject window;
  };

  /// Fails with `unreachable`, and says what is missing.
  [[nodiscard]] static Result<Desktop> connect();

  /// Nothing if no window says that it is active. After a failure, connect again.
  [[nodiscard]] Result<std::optional<Focus>> focus();

  /// An application's name, or a window's title, as another program gave it.
  [[nodiscard]] std::optional<std::string> name_of(const BusObject& object);

 private:
  explicit Desktop(BusConnection bus) : bus_(std::move(bus)) {}

  [[nodiscard]] std::vector<std::string> ask(const BusObject& object, const char* interface,
                                             const char* method,
                                             const std::vector<const char*>& arguments = {});
  [[nodiscard]] std::vector<BusObject> children_of(const BusObject& object);
  [[nodiscard]] bool is_active(const BusObject& window);

  BusConnection bus_;
  std::optional<Focus> last_;
  /// Programs that did not answer, with when to ask them again.
  std::map<std::string, std::chrono::steady_clock::time_point> stalled_;
};

}  // namespace keepstone
