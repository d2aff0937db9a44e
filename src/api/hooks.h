#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "api/home.h"

namespace keepstone {

/// Where a running server takes hooks, so that they need not load a model.
[[nodiscard]] inline Path hook_socket(const Path& home) { return home / "serve.sock"; }

/// One run of `keepstone hook`, as it travels to whichever process does the work.
struct HookRequest {
  /// Empty for an agent that was not named.
  std::string agent;
  std::string mind;
  std::string folder;
  /// What the agent wrote to the hook.
  std::string payload;

  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static HookRequest decode(std::string_view bytes);
};

/// Takes what the hook is to print, and says whether the agent was still waiting.
using HookReply = std::function<bool(const std::string&)>;

/// Replies once, as early as it can: with memory for a prompt, or else when the log's new text is
/// stored or `patience` has run out. Then it finishes capturing. It never fails: a fault is in the
/// reply, or is kept for the next one and for `status`.
void run_hook(Home& home, const HookRequest& request, const HookReply& reply,
              std::chrono::milliseconds patience, const std::atomic<bool>& stopping);

/// What a hook prints to tell the person of a fault.
[[nodiscard]] std::string hook_complaint(std::string_view message);

}  // namespace keepstone
