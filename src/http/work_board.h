#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/task.h"

namespace keepstone {

/// The owner's long calls that are under way. Safe to share between threads.
class WorkBoard {
 public:
  [[nodiscard]] static bool shows(std::string_view operation, std::string_view action);

  /// The call is on the board for as long as its task lives, which the board must outlive.
  [[nodiscard]] std::shared_ptr<Task> begin(std::string_view operation, std::string_view mind);

  /// Of a task that `begin` gave.
  [[nodiscard]] std::int64_t id_of(const Task& task);

  /// Oldest first.
  [[nodiscard]] Json list();

  /// False if no call under way has that id.
  [[nodiscard]] bool stop(std::int64_t id);
  /// Also those that begin later.
  void stop_all();

 private:
  struct Entry {
    std::int64_t id = 0;
    std::string operation;
    std::string mind;
    std::string stage;
    std::int64_t done = 0;
    std::int64_t total = 0;
    bool in_bytes = false;
    std::atomic<bool> cancel = false;
    Task task;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;
  std::int64_t last_id_ = 0;
  bool is_stopped_ = false;
};

}  // namespace keepstone
