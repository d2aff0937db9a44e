#pragma once

#include <string>

#include "base/settings.h"
#include "facts/comparison.h"

namespace keepstone {

/// What the assistant works with, for one call.
struct Assistant {
  Mind& mind;
  const Settings& settings;
  Judges judges;
  Task& task;
  bool is_offline = false;
  /// Of the folder that the owner is in, if that is known.
  std::string project;
  /// Quotes the titles of the latest windows. Empty if none is observed.
  std::function<std::string()> look_at_windows;

  [[nodiscard]] Store& store() const { return mind.store(); }
  [[nodiscard]] Time now() const { return mind.effects().now(); }
  [[nodiscard]] const Path& home() const { return mind.files().home; }
};

/// A write that Ctrl-C does not stop, since what has happened must be recorded.
[[nodiscard]] inline Result<void> write_steadily(
    const Assistant& assistant, const std::function<Result<void>(Recorder&)>& change) {
  Task steady;
  Result<void> written = assistant.mind.write(steady, change);
  for (std::string& notice : steady.notices) assistant.task.notice(std::move(notice));
  return written;
}

}  // namespace keepstone
