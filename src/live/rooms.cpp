#include "live/rooms.h"

#include <algorithm>
#include <set>

#include "live/room_report.h"
#include "wiki/subjects.h"
#include "wiki/text_merge.h"

namespace keepstone {
namespace {

constexpr Time kKeptUnused = 10 * kMinute;
/// A room that another device shares waits this long to hear whether the change was saved from it.
constexpr Time kWaitForADevice = 3 * kSecond;
constexpr Time kSharedFor = kMinute;

}  // namespace

Rooms::Rooms(ReadMind read, std::string owner_name, Effects effects)
    : read_(std::move(read)), owner_name_(std::move(owner_name)), effects_(std::move(effects)) {}

std::shared_ptr<Seat> Rooms::join(const std::string& mind, std::string_view page) {
  auto seat = std::make_shared<Seat>();
  catch_up(mind);
  const Result<void> seated = open(mind, page, [&](Tenancy& tenancy) -> Result<void> {
    std::size_t editors = 0;
    for (const Tenancy& each : tenancies_) editors += each.room->editors();
    if (editors >= kMostEditors)
      return fail(Errc::over_limit, "{} editors are open. Close one.", kMostEditors);
    tenancy.room->seat(seat);
    return {};
  });
  if (!seated) seat->outbox.farewell = farewell_for(seated.error());
  return seat;
}

void Rooms::receive(Seat& seat, std::string_view message) {
  const std::scoped_lock lock(mutex_);
  if (seat.room != nullptr) seat.room->receive(seat, message);
  sweep();
}

SeatOutbox Rooms::collect(Seat& seat) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(seat.outbox, {});
}

void Rooms::leave(Seat& seat) {
  const std::scoped_lock lock(mutex_);
  sweep();
  if (seat.room != nullptr) seat.room->dismiss(seat, {});
}

bool Rooms::has_editors(std::string_view mind) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(tenancies_, [&](const Tenancy& tenancy) {
    return tenancy.mind == mind && tenancy.room->editors() > 0;
  });
}

Result<PageEdited> Rooms::save(Mind& mind, const PageEdit& edit, Task& task) {
  const auto end = [](Rooms* rooms) {
    const std::scoped_lock lock(rooms->mutex_);
    ++rooms->saves_ended_;
  };
  std::unique_lock lock(mutex_);
  ++saves_begun_;
  lock.unlock();
  const std::unique_ptr<Rooms, decltype(end)> ending(this, end);
  PageEdited done = TRY(edit_page(mind, edit, task));
  const std::scoped_lock relock(mutex_);
  Tenancy* tenancy = find(mind.files().name, done.name);
  // With no version, it may be only a note to add.
  if (tenancy != nullptr && (edit.version || tenancy->room->lately_had(edit.text))) {
    tenancy->saved = edit.text;
    tenancy->read_at = 0;
    tenancy->next.reset();
  }
  return done;
}

void Rooms::tend() {
  std::set<std::string> minds;
  {
    const std::scoped_lock lock(mutex_);
    sweep();
    for (const Tenancy& tenancy : tenancies_) minds.insert(tenancy.mind);
  }
  for (const std::string& mind : minds) catch_up(mind);
}

void Rooms::catch_up(const std::string& mind) {
  const std::scoped_lock in_order(reading_);
  std::unique_lock lock(mutex_);
  const std::int64_t saves_ended = saves_ended_;
  std::vector<std::pair<std::string, Position>> pages;
  for (const Tenancy& tenancy : tenancies_) {
    if (tenancy.mind == mind) pages.emplace_back(tenancy.room->page().name, tenancy.read_at);
  }
  if (pages.empty()) return;
  lock.unlock();

  Position length = 0;
  std::vector<std::pair<std::string, Result<StoredPage>>> changed;
  const Result<void> read = read_(mind, [&](Store& store) -> Result<void> {
    length = TRY(store.log.last());
    for (const auto& [name, read_at] : pages) {
      if (read_at != length) changed.emplace_back(name, read_stored_page(store, name, owner_name_));
    }
    return {};
  });
  if (!read) {
    for (const auto& [name, read_at] : pages)
      changed.emplace_back(name, std::unexpected(read.error()));
  }

  lock.lock();
  const bool is_between_saves = saves_begun_ == saves_ended;
  for (auto& [name, stored] : changed) {
    Tenancy* tenancy = find(mind, name);
    if (tenancy == nullptr) continue;
    if (stored && stored->seed.is_of_the_era_of(tenancy->room->page().seed)) {
      if (is_between_saves) note_stored(*tenancy, std::move(*stored), length);
      continue;
    }
    // What cannot be checked is not kept. After a passing fault, editors bring their text back.
    const bool is_withdrawn =
        stored || stored.error().code == Errc::forbidden || stored.error().code == Errc::not_found;
    tenancy->room->dismiss_all(is_withdrawn ? farewell_between(tenancy->room->page().seed, {})
                                            : farewell_for(stored.error()));
    tenancies_.remove_if([&](const Tenancy& each) { return &each == tenancy; });
  }
  const Time now = effects_.now();
  for (Tenancy& tenancy : tenancies_) {
    if (tenancy.mind != mind || !tenancy.next || !is_between_saves) continue;
    const bool is_shared = tenancy.exchanged_at && now - *tenancy.exchanged_at < kSharedFor;
    if (tenancy.saved || !is_shared || !tenancy.room->has_own_edits() ||
        now - tenancy.behind_since > kWaitForADevice) {
      move_on(tenancy, nullptr);
    }
  }
}

void Rooms::note_stored(Tenancy& tenancy, StoredPage stored, Position length) const {
  tenancy.read_at = length;
  if (!tenancy.next) tenancy.behind_since = effects_.now();
  tenancy.next.reset();
  if (tenancy.saved || stored.seed != tenancy.room->page().seed) tenancy.next = std::move(stored);
}

/// Each edit must be carried over by one device only. With a `leader`, that has carried all that
/// it had, and this adds the rest.
void Rooms::move_on(Tenancy& tenancy, const RoomReport* leader) {
  StoredPage next = *std::exchange(tenancy.next, std::nullopt);
  const std::optional<std::string> saved = std::exchange(tenancy.saved, std::nullopt);
  Room& old = *tenancy.room;
  std::string ancestor = old.page().text;
  SharedText carried(0);
  if (leader != nullptr && carried.apply(leader->earlier_document) &&
      old.apply(leader->earlier_document)) {
    ancestor = carried.text();
  }
  std::string unsaved = old.document().text();
  if (saved) {
    if (!old.lately_had(*saved)) unsaved = merge_texts(ancestor, {*saved, unsaved});
    ancestor = *saved;
  }
  const bool carries = saved || old.has_own_edits();
  if (next.seed == old.page().seed) {
    std::ignore = old.rewrite(merge_texts(ancestor, {next.text, unsaved}));
    return;
  }
  tenancy.predecessor.reset();
  if (carries) tenancy.predecessor = {old.page().seed, old.document().whole(), effects_.now()};
  old.dismiss_all(farewell_between(old.page().seed, next.seed));
  tenancy.room = std::make_unique<Room>(std::move(next), effects_);
  Room& room = *tenancy.room;
  // Either fails only for edits that have outgrown a room.
  if (leader != nullptr) std::ignore = room.apply(leader->update);
  if (carries) std::ignore = room.rewrite(merge_texts(ancestor, {room.document().text(), unsaved}));
}

Result<void> Rooms::open(const std::string& mind, std::string_view page,
                         const std::function<Result<void>(Tenancy&)>& then) {
  const std::scoped_lock in_order(reading_);
  Position length = 0;
  StoredPage stored;
  TRY(read_(mind, [&](Store& store) -> Result<void> {
    length = TRY(store.log.last());
    stored = TRY(read_stored_page(store, page, owner_name_));
    return {};
  }));
  const std::scoped_lock lock(mutex_);
  Tenancy* tenancy = find(mind, stored.name);
  if (tenancy != nullptr && !stored.seed.is_of_the_era_of(tenancy->room->page().seed))
    return fail(Errc::over_limit, "The page is changing. Connect again.");
  if (tenancy == nullptr) {
    if (tenancies_.size() >= kMostRooms) {
      const auto idlest = std::ranges::min_element(tenancies_, {}, [](const Tenancy& each) {
        return std::tuple(each.room->editors() > 0, each.room->has_own_edits(), each.used_at);
      });
      if (idlest->room->editors() > 0)
        return fail(Errc::over_limit, "{} pages are being edited. Close one.", kMostRooms);
      tenancies_.erase(idlest);
    }
    tenancy =
        &tenancies_.emplace_back(mind, std::make_unique<Room>(std::move(stored), effects_), length);
  }
  tenancy->used_at = effects_.now();
  return then(*tenancy);
}

Rooms::Tenancy* Rooms::find(std::string_view mind, std::string_view page) {
  const std::string wanted = folded_name(page);
  const auto found = std::ranges::find_if(tenancies_, [&](const Tenancy& tenancy) {
    return tenancy.mind == mind && folded_name(tenancy.room->page().name) == wanted;
  });
  return found == tenancies_.end() ? nullptr : &*found;
}

void Rooms::sweep() {
  const Time now = effects_.now();
  for (Tenancy& tenancy : tenancies_) {
    if (tenancy.room->editors() > 0) tenancy.used_at = now;
    if (tenancy.predecessor && now - tenancy.predecessor->closed_at > kSharedFor)
      tenancy.predecessor.reset();
  }
  tenancies_.remove_if([&](const Tenancy& tenancy) {
    return tenancy.room->is_spoilt() || now - tenancy.used_at > kKeptUnused;
  });
}

}  // namespace keepstone
