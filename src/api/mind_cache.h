#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "memory/mind.h"

namespace keepstone {

/// Readers and writers have connections apart, so that a queue of writes holds up no read.
enum class Lane : std::uint8_t { reading, writing };

/// Keeps connections open to the minds that were used last, and lends each to one thread at a time.
class MindCache {
 public:
  /// Empty until its first borrower opens the mind in it. Dropping the last copy gives it back.
  using Loan = std::shared_ptr<std::optional<Mind>>;

  explicit MindCache(std::size_t most_minds) : most_minds_(most_minds) {}

  /// Waits its turn if the lane is full. Give one loan back before asking for another.
  [[nodiscard]] Loan borrow(const std::string& name, Lane lane);

  /// Saves use counts, resumes erasures, frees idle writers' pages, and lets go of removed files.
  void tend();
  [[nodiscard]] std::size_t open_minds();

 private:
  struct Slot {
    std::string name;
    Lane lane = Lane::reading;
    bool is_lent = false;
    std::optional<Mind> mind;
  };
  struct Waiter {
    const std::string* name;
    Lane lane;
    std::condition_variable turn;
  };
  using Slots = std::list<Slot>;

  [[nodiscard]] bool may_go(const Waiter& waiter) const;
  void wake_next();
  void give_back(Slots::iterator slot);

  std::size_t most_minds_;
  std::mutex mutex_;
  /// The most recently borrowed first.
  Slots slots_;
  std::list<Waiter> waiters_;
};

}  // namespace keepstone
