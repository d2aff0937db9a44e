#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "memory/mind.h"

// Changes to a device's body. Each is one write, and an empty `typed` is this device. What the
// roster would ignore is refused here, with the reason.

namespace keepstone {

/// This device, though it be on no roster yet, or another by its name or id.
[[nodiscard]] Result<Device> find_body(const Roster& roster, const PublicKey& own,
                                       std::string_view typed);

using BodyEdit = std::function<Result<void>(BodyDeclaration&)>;

/// A device that holds only a part of the mind may change nothing but its own calibration.
[[nodiscard]] Result<void> declare_body(Mind& mind, std::string_view typed, const BodyEdit& edit,
                                        Task& task);

/// Fails unless this device could validate that body now.
[[nodiscard]] Result<void> check_may_validate(const Roster& roster, const PublicKey& own,
                                              const Device& device);
/// Fails if `revision` is given and is no longer the body's.
[[nodiscard]] Result<void> validate_body(Mind& mind, std::string_view typed,
                                         std::string_view revision, Task& task);

/// Any device may stop any body.
[[nodiscard]] Result<void> stop_body(Mind& mind, std::string_view typed, Task& task);
/// Releases the stops that this replica has. A device that holds only a part may release those
/// that it put on itself.
[[nodiscard]] Result<void> release_body(Mind& mind, std::string_view typed, Task& task);

/// Of this device. With nothing for `parameters`, it removes the skill.
[[nodiscard]] Result<void> set_motor_skill(Mind& mind, const std::string& name,
                                           const std::optional<NamedNumbers>& parameters,
                                           Task& task);

}  // namespace keepstone
