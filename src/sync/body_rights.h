#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "memory/roster.h"

// What a controller asks before it lets a body sense or move.

namespace keepstone {

struct BodyUse {
  enum class Part : std::uint8_t { sensor, actuator, skill };

  Part part = Part::sensor;
  std::string name;
  /// For an actuator.
  double value = 0;
};

struct BodyRefusal {
  /// For programs. docs/bodies.md lists them.
  std::string_view reason;
  std::string message;
};

/// Nothing if the body whose key is `own` may do that now.
[[nodiscard]] std::optional<BodyRefusal> refusal_of(const Roster& roster, const PublicKey& own,
                                                    const BodyUse& use);

}  // namespace keepstone
