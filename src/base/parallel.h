#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

#include "base/task.h"

namespace keepstone {

/// Calls `work(index, is_on_callers_thread)` once for each index below `count`, on up to `threads`
/// threads, or one for each core if that is 0. Stops early, with no error, if the task is
/// cancelled.
template <class Work>
[[nodiscard]] Result<void> in_parallel(std::size_t count, std::size_t threads, const Task& task,
                                       const Work& work) {
  if (threads == 0) threads = std::max(1U, std::thread::hardware_concurrency());
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&](bool is_caller) -> Result<void> {
    for (std::size_t i = next++; i < count && !task.cancelled(); i = next++)
      TRY(work(i, is_caller));
    return {};
  };
  std::vector<std::future<Result<void>>> helpers;
  while (helpers.size() + 1 < std::min(threads, count))
    helpers.push_back(std::async(std::launch::async, take_turns, false));
  TRY(take_turns(true));
  for (auto& helper : helpers) TRY(helper.get());
  return {};
}

}  // namespace keepstone
