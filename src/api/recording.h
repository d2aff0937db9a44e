#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "api/operation.h"

namespace keepstone {

/// Captures one agent's log into the mind where it belongs. Nobody is watching, so a failure is
/// kept in the registry, under `job_of`.
class Recording {
 public:
  Recording(Home& home, const Caller& caller, Path log, const std::atomic<bool>& stopping)
      : home_(&home), caller_(&caller), log_(std::move(log)), task_{.cancel = &stopping} {}

  [[nodiscard]] static std::string job_of(const Caller& caller) {
    return "recording of " + caller.grant.name;
  }

  /// Stores the text that the log has gained.
  void take_in();
  /// Whether the log has yet to show these words as the agent's last.
  [[nodiscard]] bool awaits(std::string_view last_words) const;
  /// Embeds what was stored.
  void finish();

 private:
  /// Empty if the owner wants this project left out.
  [[nodiscard]] Result<std::string> choose_mind();
  [[nodiscard]] Result<void> capture();
  [[nodiscard]] Result<void> embed();

  Home* home_;
  const Caller* caller_;
  Path log_;
  Task task_;
  std::string mind_;
  std::optional<PassageRange> added_;
  std::string last_reply_;
  Result<void> outcome_;
};

}  // namespace keepstone
