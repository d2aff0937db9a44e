#pragma once

#include <array>
#include <string>
#include <string_view>

#include "harvest/reading.h"

namespace keepstone {

/// The sources that are read again and again, unasked.
inline constexpr std::array<std::string_view, 3> kAgentSources = {"claude-code", "codex", "hermes"};

/// A stretch of agents' logs that the owner does not want stored. An empty name means any.
struct Gap {
  TimeSpan time;
  std::string source;
  /// A project, or a folder with all under it.
  std::string place;

  [[nodiscard]] bool covers(std::string_view record_source, const Record& record) const {
    return record.occurred_at >= time.first && record.occurred_at <= time.last &&
           std::ranges::contains(kAgentSources, record_source) &&
           (source.empty() || source == record_source) &&
           (place.empty() || place == record.project ||
            (record.folder + "/").starts_with(place + "/"));
  }
};

}  // namespace keepstone
