#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace keepstone {

struct Progress {
  /// What is being done, such as "Embedding".
  std::string_view stage;
  std::int64_t done = 0;
  std::int64_t total = 0;
  /// Whether the counts are bytes rather than things.
  bool in_bytes = false;
};

/// One operation's line to whoever asked for it. `cancelled` may be called from any thread.
struct Task {
  std::function<void(const Progress&)> on_progress;
  const std::atomic<bool>* cancel = nullptr;
  /// Everything that was weaker than asked for, each with its cause and the next step.
  std::vector<std::string> notices;
  /// Asks a person for a passphrase, without showing it. Empty where nobody may be asked.
  std::function<Result<std::string>(std::string_view question)> ask_secret;
  /// Gets an answer's text as it is written, piece by piece. Empty where nobody is watching.
  std::function<void(std::string_view)> on_text;

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }

  void notice(std::string text) {
    if (!std::ranges::contains(notices, text)) notices.push_back(std::move(text));
  }

  [[nodiscard]] bool cancelled() const { return cancel != nullptr && cancel->load(); }

  [[nodiscard]] Result<void> keep_going() const {
    if (cancelled()) return fail(Errc::interrupted, "Interrupted.");
    return {};
  }
};

}  // namespace keepstone
