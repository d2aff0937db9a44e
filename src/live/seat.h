#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace keepstone {

/// Why an editor must go, as a WebSocket's close code. After 4400 to 4499, y-websocket stays away.
enum class Parting : std::uint16_t {
  stopping = 1001,
  try_again = 1013,
  bad_message = 4400,
  signed_out = 4401,
  restricted = 4403,
  no_mind = 4404,
  page_changed = 4409,
  withdrawn = 4410,
  too_large = 4413,
};

struct Farewell {
  Parting code = Parting::try_again;
  std::string reason;
};

[[nodiscard]] Farewell farewell_for(const Error& error);

/// What waits to be sent to one editor.
struct SeatOutbox {
  std::vector<std::string> messages;
  std::size_t bytes = 0;
  std::optional<Farewell> farewell;
};

class Room;

/// One editor's place. Only `Rooms` touches it, under its lock.
struct Seat {
  /// Null once it has been dismissed.
  Room* room = nullptr;
  /// Whether its state vector has shown that its document belongs in this room.
  bool is_admitted = false;
  SeatOutbox outbox;
};

}  // namespace keepstone
