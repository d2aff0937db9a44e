#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace keepstone {

/// Gives each job a thread at once, until `most` are running, and then queues them. A thread ends
/// when nothing waits, since one that stayed would keep every page of stack that it had touched.
class ConnectionThreads {
 public:
  explicit ConnectionThreads(std::size_t most) : most_(most) {}
  ConnectionThreads(const ConnectionThreads&) = delete;
  ConnectionThreads& operator=(const ConnectionThreads&) = delete;
  ~ConnectionThreads() { finish(); }

  /// False if the system has no thread to give.
  [[nodiscard]] bool start(std::function<void()> job);
  /// Waits for every job, and for its thread to end.
  void finish();

 private:
  using Threads = std::list<std::thread>;

  void work(Threads::iterator own);
  /// Releases the lock.
  void join_the_ended(std::unique_lock<std::mutex>& lock);

  std::size_t most_;
  std::mutex mutex_;
  std::condition_variable has_ended_;
  std::deque<std::function<void()>> waiting_;
  Threads running_;
  Threads ended_;
};

}  // namespace keepstone
