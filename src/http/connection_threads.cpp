#include "http/connection_threads.h"

#include <system_error>
#include <utility>

namespace keepstone {

bool ConnectionThreads::start(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(job));
  if (running_.size() < most_) {
    const auto own = running_.emplace(running_.end());
    try {
      *own = std::thread([this, own] { work(own); });
    } catch (const std::system_error&) {
      running_.erase(own);
      waiting_.pop_back();
      return false;
    }
  }
  join_the_ended(lock);
  return true;
}

void ConnectionThreads::finish() {
  std::unique_lock lock(mutex_);
  has_ended_.wait(lock, [this] { return running_.empty(); });
  join_the_ended(lock);
}

void ConnectionThreads::work(Threads::iterator own) {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) {
    std::function<void()> job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
  }
  ended_.splice(ended_.end(), running_, own);
  has_ended_.notify_all();
}

void ConnectionThreads::join_the_ended(std::unique_lock<std::mutex>& lock) {
  Threads ended = std::exchange(ended_, {});
  lock.unlock();
  for (std::thread& thread : ended) thread.join();
}

}  // namespace keepstone
