#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace keepstone {

/// Counts of requests. Safe to share between threads.
class Metrics {
 public:
  /// `route` must be one of a fixed set, never what a client sent.
  void count(const std::string& route, int status, double seconds);

  /// In Prometheus's text format.
  [[nodiscard]] std::string text(std::size_t open_minds, std::int64_t under_way);

 private:
  static constexpr std::array kBounds = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                         0.25,  0.5,    1.0,   2.5,  10.0,  60.0};

  struct Tally {
    std::map<int, std::int64_t> by_status;
    /// How many took no longer than each bound.
    std::array<std::int64_t, kBounds.size()> within{};
    std::int64_t count = 0;
    double seconds = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Tally> routes_;
};

}  // namespace keepstone
