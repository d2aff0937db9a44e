#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "senses/desktop.h"

namespace keepstone {

/// Each matches as a part of a name, in any case.
struct WindowExclusions {
  std::vector<std::string> applications;
  std::vector<std::string> titles;

  /// Password managers, password prompts and private browsing.
  [[nodiscard]] static WindowExclusions usual();

  [[nodiscard]] bool hides_application(std::string_view name) const;
  [[nodiscard]] bool hides_title(std::string_view title) const;

  friend bool operator==(const WindowExclusions&, const WindowExclusions&) = default;
};

/// Its names are untrusted text: short, on one line, and with secrets masked.
struct SeenWindow {
  BusObject id;
  std::string application;
  std::string title;
  Time at = 0;
};

/// The windows that were active in the last hour, in memory only.
class RecentWindows {
 public:
  static constexpr std::size_t kMost = 64;

  explicit RecentWindows(WindowExclusions exclusions) : exclusions_(std::move(exclusions)) {}

  /// One observation. False if no window is active, or if that window is excluded, in which case
  /// its earlier title goes too. An excluded application is never asked for a title.
  [[nodiscard]] Result<bool> observe(Desktop& desktop, Time now);
  /// The same, for a window that has been read.
  [[nodiscard]] bool note(SeenWindow window);

  /// The latest first.
  [[nodiscard]] const std::vector<SeenWindow>& windows() const { return windows_; }
  [[nodiscard]] const WindowExclusions& exclusions() const { return exclusions_; }

 private:
  WindowExclusions exclusions_;
  std::vector<SeenWindow> windows_;
};

}  // namespace keepstone
