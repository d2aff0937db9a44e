#include "live/room_report.h"

#include "live/rooms.h"

namespace keepstone {
namespace {

constexpr std::uint64_t kReportsVersion = 1;

}  // namespace

std::string encode(const RoomReports& reports) {
  std::string out;
  put_number(out, kReportsVersion);
  put_number(out, reports.is_second_round ? 1 : 0);
  put_number(out, reports.rooms.size());
  for (const RoomReport& room : reports.rooms) {
    put_string(out, room.page);
    put_number(out, room.seed.client);
    put_number(out, room.has_editors ? 1 : 0);
    put_string(out, room.state_vector);
    put_string(out, room.update);
    put_string(out, room.presence);
    put_number(out, room.earlier_seed.client);
    put_string(out, room.earlier_document);
  }
  return out;
}

Result<RoomReports> decode_room_reports(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.number() != kReportsVersion) in.reject();
  RoomReports reports{.is_second_round = in.number_up_to(1) == 1};
  for (std::size_t left = in.number_up_to(Rooms::kMostRooms); left > 0; --left) {
    reports.rooms.push_back({.page = well_formed(in.string()),
                             .seed = {in.number()},
                             .has_editors = in.number_up_to(1) == 1,
                             .state_vector = std::string(in.string()),
                             .update = std::string(in.string()),
                             .presence = std::string(in.string()),
                             .earlier_seed = {in.number()},
                             .earlier_document = std::string(in.string())});
  }
  if (in.ok() && in.at_end()) return reports;
  return fail(Errc::invalid_input,
              "The other device's live edits cannot be read. Run the same version on both.");
}

}  // namespace keepstone
