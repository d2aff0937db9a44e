#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/network.h"

namespace keepstone {

/// One request to the chat server. It runs on a thread of its own, so that its reader can send the
/// status before the body, and can give up while the server is silent. Destroying it hangs up.
class UpstreamCall {
 public:
  struct Head {
    int status = 0;
    std::string media_type;
  };

  /// `is_unwanted` is asked on the reader's thread while it waits.
  UpstreamCall(Network network, Download download, std::optional<std::string> body,
               std::function<bool()> is_unwanted);
  ~UpstreamCall();

  /// Each waits, and fails with `unreachable`, or with `interrupted` once it is unwanted.
  [[nodiscard]] Result<Head> head();
  /// What has arrived since the last call. Empty at the end.
  [[nodiscard]] Result<std::string> next();
  [[nodiscard]] Result<std::string> rest(std::size_t most_bytes);

 private:
  void run(const Network& network, Download download);
  [[nodiscard]] Result<void> wait(std::unique_lock<std::mutex>& lock,
                                  const std::function<bool()>& is_ready);

  std::optional<std::string> body_;
  std::function<bool()> is_unwanted_;
  std::atomic<bool> hanging_up_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Head> head_;
  std::string unread_;
  std::optional<Result<void>> end_;
  std::thread thread_;
};

}  // namespace keepstone
