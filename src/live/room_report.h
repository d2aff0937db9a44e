#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "live/stored_page.h"

namespace keepstone {

/// What one device tells another of a room.
struct RoomReport {
  std::string page;
  Seed seed;
  bool has_editors = false;
  std::string state_vector;
  /// Empty until the other device has said what it has.
  std::string update;
  std::string presence;
  /// The room whose edits were lately carried into this one, if any.
  Seed earlier_seed;
  std::string earlier_document;
};

struct RoomReports {
  /// Whether this follows the first offer and its answer. Its answer ends the exchange.
  bool is_second_round = false;
  std::vector<RoomReport> rooms;
};

[[nodiscard]] std::string encode(const RoomReports& reports);
[[nodiscard]] Result<RoomReports> decode_room_reports(std::string_view bytes);

}  // namespace keepstone
