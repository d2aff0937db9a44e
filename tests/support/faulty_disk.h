#pragma once

#include <cstdint>

namespace keepstone {

/// A SQLite VFS over the real disk that fails on request. One may exist at a time.
class FaultyDisk {
 public:
  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  static constexpr const char* kName = "faulty";

  /// Lets this many more writes and syncs through, then answers every one with "disk full".
  void fill_up_after(std::int64_t operations);
  void free_up() { fill_up_after(INT64_MAX); }

  /// Whether it has refused anything since it was last set.
  bool has_refused = false;
  std::int64_t operations_left = INT64_MAX;
  std::int64_t wal_syncs = 0;
};

}  // namespace keepstone
