#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/time.h"

namespace keepstone {

/// Who is in a room, in the awareness protocol of Yjs. Each string is an awareness update.
class Presence {
 public:
  /// Takes what is newer than it knows, and returns what it now knows of the clients named.
  /// `source` stands for the connection.
  [[nodiscard]] Result<std::string> hear(std::string_view update, const void* source, Time now);
  /// Marks those who came by this connection as gone.
  [[nodiscard]] std::string part_with(const void* source, Time now);
  /// Those heard from lately.
  [[nodiscard]] std::string everybody(Time now) const;

 private:
  struct Client {
    std::uint64_t clock = 0;
    /// JSON, and "null" for one who has left.
    std::string state;
    const void* source = nullptr;
    Time heard_at = 0;
  };
  using Clients = std::map<std::uint64_t, Client>;

  [[nodiscard]] static std::string encoded(const Clients& clients);

  Clients clients_;
};

}  // namespace keepstone
