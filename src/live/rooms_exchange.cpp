// How the rooms of two devices come to agree. Neither keeps anything about the other.

#include <algorithm>

#include "live/room_report.h"
#include "live/rooms.h"

namespace keepstone {

std::string Rooms::offer(std::string_view mind) {
  catch_up(std::string(mind));
  const std::scoped_lock lock(mutex_);
  return encode(RoomReports{.rooms = report(mind, {})});
}

Result<std::string> Rooms::answer(std::string_view mind, std::string_view offer) {
  const RoomReports theirs = TRY(decode_room_reports(offer));
  hear_reports(std::string(mind), theirs.rooms);
  const std::scoped_lock lock(mutex_);
  return encode(RoomReports{theirs.is_second_round, report(mind, theirs.rooms)});
}

Result<std::string> Rooms::take(std::string_view mind, std::string_view answer) {
  const RoomReports theirs = TRY(decode_room_reports(answer));
  hear_reports(std::string(mind), theirs.rooms);
  if (theirs.is_second_round || theirs.rooms.empty()) return std::string();
  const std::scoped_lock lock(mutex_);
  return encode(RoomReports{true, report(mind, theirs.rooms)});
}

void Rooms::hear_reports(const std::string& mind, const std::vector<RoomReport>& reports) {
  catch_up(mind);
  for (const RoomReport& theirs : reports) {
    std::unique_lock lock(mutex_);
    if (Tenancy* tenancy = find(mind, theirs.page)) {
      hear_report(*tenancy, theirs);
    } else if (theirs.has_editors) {
      lock.unlock();
      // With a copy here, it can pass edits on to a third device. Without, it only does not.
      std::ignore = open(mind, theirs.page, [&](Tenancy& opened) -> Result<void> {
        hear_report(opened, theirs);
        return {};
      });
    }
  }
  const std::scoped_lock lock(mutex_);
  sweep();
}

void Rooms::hear_report(Tenancy& tenancy, const RoomReport& report) {
  const Seed seed = tenancy.room->page().seed;
  if (tenancy.next && saves_begun_ == saves_ended_) {
    // They have the same log, so one that is still in this room waits too, and need not any longer.
    if (report.seed == seed || report.seed == tenancy.next->seed)
      move_on(tenancy, report.earlier_seed == seed ? &report : nullptr);
  }
  Room& room = *tenancy.room;
  // Another seed is of text that one of the two has yet to hear of, or has withdrawn.
  if (report.seed != room.page().seed) return;
  tenancy.exchanged_at = effects_.now();
  if (report.has_editors) tenancy.used_at = effects_.now();
  const Result<void> applied = report.update.empty() ? Result<void>() : room.apply(report.update);
  if (!applied) room.dismiss_all(farewell_for(applied.error()));
  std::ignore = room.hear(report.presence);
}

std::vector<RoomReport> Rooms::report(std::string_view mind,
                                      const std::vector<RoomReport>& theirs) {
  std::vector<RoomReport> reports;
  for (const Tenancy& tenancy : tenancies_) {
    if (tenancy.mind != mind) continue;
    const Room& room = *tenancy.room;
    RoomReport& ours = reports.emplace_back(room.page().name, room.page().seed, room.editors() > 0,
                                            room.document().state_vector());
    ours.presence = room.presence().everybody(effects_.now());
    if (const auto same = std::ranges::find(theirs, ours.seed, &RoomReport::seed);
        same != theirs.end()) {
      ours.update = room.document().update_since(same->state_vector).value_or("");
    } else if (tenancy.predecessor) {
      ours.update = room.document().whole();
      ours.earlier_seed = tenancy.predecessor->seed;
      ours.earlier_document = tenancy.predecessor->document;
    }
  }
  return reports;
}

}  // namespace keepstone
