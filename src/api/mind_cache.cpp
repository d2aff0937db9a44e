#include "api/mind_cache.h"

#include <set>
#include <thread>

namespace keepstone {
namespace {

/// Each reader keeps its own codes and cards in memory. Writers take turns at the file, but embed
/// side by side.
std::int64_t width_of(Lane lane) {
  return lane == Lane::writing
             ? 4
             : std::clamp<std::int64_t>(std::thread::hardware_concurrency(), 2, 3);
}

}  // namespace

bool MindCache::may_go(const Waiter& waiter) const {
  const auto first = std::ranges::find_if(waiters_, [&](const Waiter& other) {
    return *other.name == *waiter.name && other.lane == waiter.lane;
  });
  return &*first == &waiter && std::ranges::count_if(slots_, [&](const Slot& slot) {
                                 return slot.is_lent && slot.name == *waiter.name &&
                                        slot.lane == waiter.lane;
                               }) < width_of(waiter.lane);
}

void MindCache::wake_next() {
  for (Waiter& waiter : waiters_) {
    if (may_go(waiter)) waiter.turn.notify_one();
  }
}

MindCache::Loan MindCache::borrow(const std::string& name, Lane lane) {
  std::unique_lock lock(mutex_);
  const auto waiter = waiters_.emplace(waiters_.end(), &name, lane);
  waiter->turn.wait(lock, [&] { return may_go(*waiter); });
  waiters_.erase(waiter);

  auto slot = std::ranges::find_if(slots_, [&](const Slot& idle) {
    return !idle.is_lent && idle.name == name && idle.lane == lane;
  });
  if (slot == slots_.end()) slot = slots_.insert(slots_.end(), {name, lane});
  slots_.splice(slots_.begin(), slots_, slot);
  slot->is_lent = true;
  wake_next();
  lock.unlock();
  if (slot->mind && slot->mind->is_stale()) slot->mind.reset();
  return {&slot->mind, [this, slot](auto* /*mind*/) { give_back(slot); }};
}

void MindCache::give_back(Slots::iterator slot) {
  // Closing a mind can write, so it is left until the lock is free.
  Slots closing;
  const std::scoped_lock lock(mutex_);
  slot->is_lent = false;
  std::set<std::string> kept;
  for (auto next = slots_.begin(); next != slots_.end();) {
    const auto at = next++;
    const bool is_wanted =
        at->is_lent || (at->mind && (kept.size() < most_minds_ || kept.contains(at->name)));
    if (is_wanted) kept.insert(at->name);
    if (!is_wanted) closing.splice(closing.end(), slots_, at);
  }
  wake_next();
}

void MindCache::tend() {
  std::set<const Slot*> done;
  for (;;) {
    std::unique_lock lock(mutex_);
    const auto slot = std::ranges::find_if(
        slots_, [&](const Slot& idle) { return !idle.is_lent && !done.contains(&idle); });
    if (slot == slots_.end()) return;
    done.insert(&*slot);
    slot->is_lent = true;
    lock.unlock();
    if (slot->mind && slot->mind->is_stale()) slot->mind.reset();
    if (slot->mind) {
      slot->mind->save_uses();
      if (slot->mind->unfinished_erasure()) slot->mind->resume_erasure();
      // An erasure reads all the earlier ones, so each writer would come to hold most of the log.
      if (slot->lane == Lane::writing)
        std::ignore = slot->mind->store().db.script("PRAGMA shrink_memory");
    }
    give_back(slot);
  }
}

std::size_t MindCache::open_minds() {
  const std::scoped_lock lock(mutex_);
  std::set<std::string_view> names;
  for (const Slot& slot : slots_) names.insert(slot.name);
  return names.size();
}

}  // namespace keepstone
