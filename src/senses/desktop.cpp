#include "senses/desktop.h"

#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr const char* kAccessible = "org.a11y.atspi.Accessible";
constexpr std::chrono::seconds kLongestDesktopScan(1);
constexpr std::chrono::seconds kRestAfterStall(10);

Result<std::string> accessibility_address() {
#ifndef __linux__
  return fail(Errc::unreachable,
              "Observing windows works only on Linux. The rest needs none of it.");
#else
  if (const auto given = environment("AT_SPI_BUS_ADDRESS")) return *given;
  std::optional<std::string> session = environment("DBUS_SESSION_BUS_ADDRESS");
  if (const auto folder = environment("XDG_RUNTIME_DIR"); folder && !session)
    session = fmt("unix:path={}/bus", *folder);
  if (!session) {
    return fail(Errc::unreachable,
                "There is no desktop here: DBUS_SESSION_BUS_ADDRESS is not set. Run this in a "
                "desktop session.");
  }
  const auto reply = TRY(BusConnection::open(*session))
                         .call({"org.a11y.Bus", "/org/a11y/bus"}, "org.a11y.Bus", "GetAddress");
  if (reply && !reply->empty()) return reply->front();
  return fail(Errc::unreachable, "This desktop has no accessibility bus. Install at-spi2-core.");
#endif
}

}  // namespace

Result<Desktop> Desktop::connect() {
  return Desktop(TRY(BusConnection::open(TRY(accessibility_address()))));
}

std::vector<std::string> Desktop::ask(const BusObject& object, const char* interface,
                                      const char* method,
                                      const std::vector<const char*>& arguments) {
  if (stalled_.contains(object.owner)) return {};
  const auto began = std::chrono::steady_clock::now();
  auto reply = bus_.call(object, interface, method, arguments);
  if (!reply && std::chrono::steady_clock::now() - began > BusConnection::kPatience / 2)
    stalled_[object.owner] = began + kRestAfterStall;
  return std::move(reply).value_or(std::vector<std::string>());
}

std::vector<BusObject> Desktop::children_of(const BusObject& object) {
  const std::vector<std::string> values = ask(object, kAccessible, "GetChildren");
  std::vector<BusObject> children;
  for (std::size_t i = 0; i + 1 < values.size(); i += 2) {
    // Any other kind of name could make the bus start a program.
    if (values[i].starts_with(':')) children.push_back({values[i], values[i + 1]});
  }
  return children;
}

bool Desktop::is_active(const BusObject& window) {
  constexpr std::int64_t kActiveState = 1 << 1;
  const std::vector<std::string> states = ask(window, kAccessible, "GetState");
  return !states.empty() && (parse_integer(states.front()).value_or(0) & kActiveState) != 0;
}

std::optional<std::string> Desktop::name_of(const BusObject& object) {
  std::vector<std::string> values =
      ask(object, "org.freedesktop.DBus.Properties", "Get", {kAccessible, "Name"});
  if (values.empty()) return std::nullopt;
  return std::move(values.front());
}

Result<std::optional<Desktop::Focus>> Desktop::focus() {
  const auto began = std::chrono::steady_clock::now();
  std::erase_if(stalled_, [&](const auto& entry) { return entry.second < began; });
  if (last_ && is_active(last_->window)) return last_;
  last_.reset();
  const auto is_late = [&] {
    return std::chrono::steady_clock::now() - began > kLongestDesktopScan;
  };
  for (const BusObject& application :
       children_of({"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"})) {
    if (is_late()) break;
    for (const BusObject& window : children_of(application)) {
      if (!is_late() && is_active(window)) return last_ = Focus{application, window};
    }
  }
  if (bus_.is_connected()) return std::nullopt;
  return fail(Errc::unreachable,
              "The accessibility bus has closed. It is tried again each second.");
}

}  // namespace keepstone
