#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace keepstone {

struct BusObject {
  std::string owner;
  std::string path;

  friend bool operator==(const BusObject&, const BusObject&) = default;
};

/// One connection to a D-Bus, closed when this goes. libdbus is loaded only when one is opened, so
/// the program builds and starts without it. For one thread at a time.
class BusConnection {
 public:
  static constexpr std::chrono::milliseconds kPatience{500};

  /// Fails with `unreachable`. Only a Unix socket will do.
  [[nodiscard]] static Result<BusConnection> open(const std::string& address);

  [[nodiscard]] bool is_connected() const;

  /// The reply's strings, paths and unsigned numbers, as text, in order and without their nesting.
  /// Nothing for an error, or if no reply comes in `kPatience`.
  [[nodiscard]] std::optional<std::vector<std::string>> call(
      const BusObject& object, const char* interface, const char* method,
      const std::vector<const char*>& arguments = {}) const;

 private:
  struct Library;
  BusConnection() = default;

  const Library* dbus_ = nullptr;
  std::shared_ptr<void> connection_;
};

}  // namespace keepstone
