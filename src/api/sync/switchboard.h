#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "api/home.h"

namespace keepstone {

/// The listening end of other devices' lines. Safe to share between threads.
class Switchboard {
 public:
  /// `cancel` stops the work under way. It must outlive this, as `home` must.
  Switchboard(Home& home, const std::atomic<bool>& cancel) : home_(home), cancel_(cancel) {}

  /// The reply to any frame, from anybody.
  [[nodiscard]] std::string answer(std::string_view frame);

 private:
  class Visitor;

  [[nodiscard]] Result<std::string> respond(std::string_view frame);
  [[nodiscard]] std::string keep(std::shared_ptr<Visitor> visitor);

  Home& home_;
  const std::atomic<bool>& cancel_;
  std::mutex mutex_;
  /// By the line's id.
  std::map<std::string, std::shared_ptr<Visitor>, std::less<>> visitors_;
};

}  // namespace keepstone
