#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "memory/mind.h"

// The owner's changes to the roster. Each is one write, and fails on a device that holds only a
// part of the mind or is revoked.

namespace keepstone {

inline constexpr std::size_t kLongestDeviceName = 64;

/// This machine's host name, made a plain name.
[[nodiscard]] std::string usual_device_name();

/// By its name, or the start of its key.
[[nodiscard]] Result<Device> find_device(const Roster& roster, std::string_view typed);

/// Fails unless this device may change the roster.
[[nodiscard]] Result<void> check_may_govern(const Roster& roster, const PublicKey& own);

/// Puts this device on the roster, and gives it the first lease, unless either is done.
[[nodiscard]] Result<void> enrol_self(Mind& mind, std::string_view name, Task& task);

/// Puts this device on the roster of a mind that was never paired, for its body's sake. It gets no
/// lease, so a restored copy can still consolidate.
[[nodiscard]] Result<void> enrol_if_alone(Mind& mind, Task& task);

struct Applicant {
  PublicKey key{};
  std::string name;
  Holding holding;
  /// The revoked key that its home had, and the last `seq` written with it. Inviting it back
  /// accepts those events.
  std::optional<PublicKey> former_key;
  std::int64_t former_last_seq = -1;
};

/// Gives the device as it is recorded. Its name gets a number if another has it.
[[nodiscard]] Result<Device> admit_device(Mind& mind, const Applicant& applicant, Task& task);

/// Unless `last_seq` is given, it accepts what this replica has of the device. The lease comes to
/// this device if that one held it.
[[nodiscard]] Result<void> revoke_device(Mind& mind, std::string_view typed,
                                         std::optional<std::int64_t> last_seq, Task& task);

/// An empty `typed` is this device.
[[nodiscard]] Result<void> move_lease(Mind& mind, std::string_view typed, Task& task);

/// Changes what another device holds, or the name of any.
[[nodiscard]] Result<void> change_device(Mind& mind, std::string_view typed,
                                         const std::optional<Holding>& holding,
                                         std::string_view name, Task& task);

}  // namespace keepstone
