#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>
#include <unordered_map>

namespace keepstone {

/// A token bucket for each key. Safe to share between threads.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  /// While this many are in use, any further keys share one bucket.
  static constexpr std::size_t kMostKeys = 10'000;

  RateLimit(double per_second, double burst) : per_second_(per_second), burst_(burst) {}

  /// Counts one request, unless it is over the limit.
  [[nodiscard]] bool allows(const std::string& key, Clock::time_point now = Clock::now());

 private:
  struct Bucket {
    double left = 0;
    Clock::time_point counted_at;
  };

  [[nodiscard]] double left_in(const Bucket& bucket, Clock::time_point now) const;

  double per_second_;
  double burst_;
  std::mutex mutex_;
  std::unordered_map<std::string, Bucket> buckets_;
  Clock::time_point swept_at_;
};

}  // namespace keepstone
