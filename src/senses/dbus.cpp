#include "senses/dbus.h"

#include <dlfcn.h>

#include <array>
#include <cstdint>

namespace keepstone {

/// The part of libdbus's stable ABI that is used. Its booleans are unsigned.
struct BusConnection::Library {
  /// Room for a DBusMessageIter.
  using Cursor = std::array<void*, 16>;

  template <class Function>
  Function* find(const char* name) {
    void* symbol = handle == nullptr ? nullptr : dlsym(handle, name);
    is_whole = is_whole && symbol != nullptr;
    return reinterpret_cast<Function*>(symbol);
  }

  void* handle = dlopen("libdbus-1.so.3", RTLD_NOW | RTLD_LOCAL);
  bool is_whole = true;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define KEEPSTONE_DBUS(name, ...) \
  std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>("dbus_" #name)
  KEEPSTONE_DBUS(connection_open_private, void*(const char*, void*));
  KEEPSTONE_DBUS(connection_close, void(void*));
  KEEPSTONE_DBUS(connection_unref, void(void*));
  KEEPSTONE_DBUS(connection_get_is_connected, unsigned(void*));
  KEEPSTONE_DBUS(connection_read_write, unsigned(void*, int));
  KEEPSTONE_DBUS(connection_get_is_authenticated, unsigned(void*));
  KEEPSTONE_DBUS(connection_pop_message, void*(void*));
  KEEPSTONE_DBUS(connection_send_with_reply_and_block, void*(void*, void*, int, void*));
  KEEPSTONE_DBUS(validate_bus_name, unsigned(const char*, void*));
  KEEPSTONE_DBUS(validate_path, unsigned(const char*, void*));
  KEEPSTONE_DBUS(message_new_method_call,
                 void*(const char*, const char*, const char*, const char*));
  KEEPSTONE_DBUS(message_unref, void(void*));
  KEEPSTONE_DBUS(message_iter_init, unsigned(void*, Cursor*));
  KEEPSTONE_DBUS(message_iter_init_append, void(void*, Cursor*));
  KEEPSTONE_DBUS(message_iter_append_basic, unsigned(Cursor*, int, const void*));
  KEEPSTONE_DBUS(message_iter_get_arg_type, int(Cursor*));
  KEEPSTONE_DBUS(message_iter_get_basic, void(Cursor*, void*));
  KEEPSTONE_DBUS(message_iter_recurse, void(Cursor*, Cursor*));
  KEEPSTONE_DBUS(message_iter_next, unsigned(Cursor*));
#undef KEEPSTONE_DBUS

  [[nodiscard]] std::vector<std::string> values_in(void* message) const {
    constexpr std::size_t kMostValues = 2048;
    std::vector<std::string> values;
    std::vector<Cursor> levels(1);
    message_iter_init(message, &levels.back());
    while (!levels.empty() && values.size() < kMostValues) {
      Cursor here = levels.back();
      const int type = message_iter_get_arg_type(&here);
      if (type == 0) {
        levels.pop_back();
        continue;
      }
      message_iter_next(&levels.back());
      if (type == 's' || type == 'o') {
        const char* text = "";
        message_iter_get_basic(&here, static_cast<void*>(&text));
        values.emplace_back(text);
      } else if (type == 'u') {
        std::uint32_t number = 0;
        message_iter_get_basic(&here, &number);
        values.push_back(std::to_string(number));
      } else if (type == 'a' || type == 'r' || type == 'v') {
        message_iter_recurse(&here, &levels.emplace_back());
      }
    }
    return values;
  }
};

Result<BusConnection> BusConnection::open(const std::string& address) {
  static const Library dbus;
  if (!dbus.is_whole)
    return fail(Errc::unreachable,
                "libdbus-1.so.3 is missing. Install your system's D-Bus package.");
  const auto refusal =
      fail(Errc::unreachable, "The desktop's bus does not answer. Run this in a desktop session.");
  const bool is_local = address.starts_with("unix:") && !address.contains(';');
  void* opened = is_local ? dbus.connection_open_private(address.c_str(), nullptr) : nullptr;
  if (opened == nullptr) return refusal;
  BusConnection bus;
  bus.dbus_ = &dbus;
  bus.connection_.reset(opened, [](void* connection) {
    dbus.connection_close(connection);
    dbus.connection_unref(connection);
  });
  // A call would wait for ever on a bus that hangs before the handshake is done.
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (dbus.connection_get_is_authenticated(opened) == 0) {
    if (!bus.is_connected() || std::chrono::steady_clock::now() > deadline) return refusal;
    dbus.connection_read_write(opened, 10);
  }
  if (!bus.call({"org.freedesktop.DBus", "/org/freedesktop/DBus"}, "org.freedesktop.DBus", "Hello"))
    return refusal;
  return bus;
}

bool BusConnection::is_connected() const {
  return dbus_->connection_get_is_connected(connection_.get()) != 0;
}

std::optional<std::vector<std::string>> BusConnection::call(
    const BusObject& object, const char* interface, const char* method,
    const std::vector<const char*>& arguments) const {
  using Message = std::unique_ptr<void, void (*)(void*)>;
  // Names come from other programs, and libdbus aborts on a bad one.
  if (dbus_->validate_bus_name(object.owner.c_str(), nullptr) == 0 ||
      dbus_->validate_path(object.path.c_str(), nullptr) == 0)
    return std::nullopt;
  const Message request(
      dbus_->message_new_method_call(object.owner.c_str(), object.path.c_str(), interface, method),
      dbus_->message_unref);
  if (!request) return std::nullopt;
  Library::Cursor end{};
  dbus_->message_iter_init_append(request.get(), &end);
  for (const char* argument : arguments)
    dbus_->message_iter_append_basic(&end, 's', static_cast<const void*>(&argument));
  const Message reply(dbus_->connection_send_with_reply_and_block(connection_.get(), request.get(),
                                                                  kPatience.count(), nullptr),
                      dbus_->message_unref);
  // Signals and late replies would otherwise pile up.
  while (void* unwanted = dbus_->connection_pop_message(connection_.get()))
    dbus_->message_unref(unwanted);
  if (!reply) return std::nullopt;
  return dbus_->values_in(reply.get());
}

}  // namespace keepstone
