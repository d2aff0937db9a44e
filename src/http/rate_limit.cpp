#include "http/rate_limit.h"

#include <algorithm>

namespace keepstone {

double RateLimit::left_in(const Bucket& bucket, Clock::time_point now) const {
  const double seconds = std::chrono::duration<double>(now - bucket.counted_at).count();
  return std::min(burst_, bucket.left + (std::max(seconds, 0.0) * per_second_));
}

bool RateLimit::allows(const std::string& key, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (buckets_.size() >= kMostKeys && now - swept_at_ >= std::chrono::seconds(1)) {
    // A full bucket is as good as none.
    std::erase_if(buckets_,
                  [&](const auto& entry) { return left_in(entry.second, now) >= burst_; });
    swept_at_ = now;
  }
  const bool has_room = buckets_.size() < kMostKeys || buckets_.contains(key);
  Bucket& bucket = buckets_.try_emplace(has_room ? key : "", Bucket{burst_, now}).first->second;
  bucket = {left_in(bucket, now), std::max(now, bucket.counted_at)};
  if (bucket.left < 1) return false;
  bucket.left -= 1;
  return true;
}

}  // namespace keepstone
