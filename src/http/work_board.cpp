#include "http/work_board.h"

#include <array>

namespace keepstone {

bool WorkBoard::shows(std::string_view operation, std::string_view action) {
  constexpr std::array<std::string_view, 7> kLong = {"upload", "embed",   "consolidate", "verify",
                                                     "forget", "rebuild", "chat"};
  constexpr std::array<std::string_view, 4> kLongActions = {
      "chatmodel download", "assistant reflect", "plan approve", "plan resume"};
  return std::ranges::contains(kLong, operation) ||
         std::ranges::contains(kLongActions, fmt("{} {}", operation, action));
}

std::shared_ptr<Task> WorkBoard::begin(std::string_view operation, std::string_view mind) {
  std::unique_lock lock(mutex_);
  const auto entry =
      entries_.emplace(entries_.end(), ++last_id_, std::string(operation), std::string(mind));
  entry->cancel = is_stopped_;
  lock.unlock();
  entry->task.cancel = &entry->cancel;
  entry->task.on_progress = [this, entry](const Progress& progress) {
    const std::scoped_lock reporting(mutex_);
    entry->stage = progress.stage;
    entry->done = progress.done;
    entry->total = progress.total;
    entry->in_bytes = progress.in_bytes;
  };
  return {&entry->task, [this, entry](Task* /*task*/) {
            const std::scoped_lock ending(mutex_);
            entries_.erase(entry);
          }};
}

std::int64_t WorkBoard::id_of(const Task& task) {
  const std::scoped_lock lock(mutex_);
  const auto entry =
      std::ranges::find(entries_, &task, [](const Entry& each) { return &each.task; });
  return entry == entries_.end() ? 0 : entry->id;
}

Json WorkBoard::list() {
  Json work = Json::array();
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    work.push_back({{"id", entry.id},
                    {"operation", entry.operation},
                    {"mind", entry.mind},
                    {"stage", entry.stage},
                    {"done", entry.done},
                    {"total", entry.total},
                    {"in_bytes", entry.in_bytes}});
  }
  return work;
}

bool WorkBoard::stop(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  if (entry == entries_.end()) return false;
  entry->cancel = true;
  return true;
}

void WorkBoard::stop_all() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  for (Entry& entry : entries_) entry.cancel = true;
}

}  // namespace keepstone
