#pragma once

#include <chrono>
#include <string>

#include "base/task.h"
#include "cli/terminal.h"

namespace keepstone {

/// Shows progress and the time left: as a bar on a terminal, and elsewhere as an occasional line.
/// Work that ends quickly shows nothing.
class ProgressBar {
 public:
  explicit ProgressBar(const Terminal& terminal);

  void update(const Progress& progress);
  /// Call it before printing anything else.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void tell_parent(const Progress& progress);

  const Terminal* terminal_;
  /// Whether a server started this process, and reads its progress.
  bool is_for_a_parent_;
  std::string stage_;
  Clock::time_point started_;
  Clock::time_point drawn_;
  /// A resumed download starts part of the way in.
  std::int64_t done_at_start_ = 0;
  bool is_showing_ = false;
};

}  // namespace keepstone
