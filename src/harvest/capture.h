#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harvest/intake.h"

// Takes in what is said as it is said.

namespace keepstone {

struct Captured {
  IntakeCounts counts;
  std::vector<Id> items;
  /// What is new lies within these.
  PassageRange passages;
  /// The last that the agent said, if the log had grown.
  std::string last_reply;
};

/// Stores what a Claude Code or Codex log has gained since it was last captured into this mind,
/// exactly as an import would. With no filing it stores nothing, and never comes back for it.
[[nodiscard]] Result<Captured> capture_log(Mind& mind, const Path& path,
                                           const std::optional<Filing>& filing, Task& task);

/// One exchange of a chat. Either text may be empty.
struct Exchange {
  std::string conversation;
  /// Its place in the conversation. Without one, words that are repeated are stored once.
  std::optional<std::int64_t> number;
  std::string user;
  std::string assistant;
  std::string model;
};

/// Storing the same exchange again adds nothing.
[[nodiscard]] Result<Captured> capture_exchange(Mind& mind, const Exchange& exchange,
                                                const Filing& filing, Task& task);

}  // namespace keepstone
