#pragma once

#include <functional>
#include <string>

#include "base/files.h"
#include "base/json.h"
#include "senses/windows.h"

namespace keepstone {

/// The subject of the consent to sensors under which windows are observed.
inline constexpr std::string_view kWindowSensor = "windows";

/// What the owner chose for this device. A consent travels with its mind, so by itself it would
/// turn observing on at every device.
struct ObserveChoices {
  /// Whose consent counts, and whose assistant is told. Empty while observing is off.
  std::string mind;
  bool is_paused = false;
  WindowExclusions excluded = WindowExclusions::usual();

  [[nodiscard]] static Result<ObserveChoices> load(const Path& home);
  /// Processes take turns. Nothing is saved if `edit` fails.
  [[nodiscard]] static Result<void> change(
      const Path& home, const std::function<Result<void>(ObserveChoices&)>& edit);

  [[nodiscard]] Json excluded_json() const;
};

}  // namespace keepstone
