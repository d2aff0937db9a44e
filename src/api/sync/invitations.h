#pragma once

#include <string>
#include <string_view>

#include "base/effects.h"
#include "base/places.h"
#include "memory/roster.h"

// One-time pairing codes. A code's first two characters say which invitation it is for, and are
// sent in the clear. The other eight never leave the two devices.

namespace keepstone {

struct Invitation {
  /// Ten characters of Crockford's base 32.
  std::string code;
  std::string mind;
  /// Empty to let the device choose.
  std::string device_name;
  Holding holding;
  Time expires_at = 0;
};

[[nodiscard]] std::string_view slot_of(std::string_view code);
/// As "7Q3M9-XKD2B".
[[nodiscard]] std::string spell_code(std::string_view code);
/// Whatever its case, dashes and spaces.
[[nodiscard]] Result<std::string> code_typed(std::string_view typed);

/// Gives it a code and ten minutes.
[[nodiscard]] Result<Invitation> issue_invitation(const Path& home, Invitation invitation,
                                                  const Effects& effects);
/// Counts as one of its five tries.
[[nodiscard]] Result<Invitation> try_invitation(const Path& home, std::string_view slot, Time now);
/// Fails if it has been used meanwhile.
[[nodiscard]] Result<void> use_invitation(const Path& home, const Invitation& invitation);

[[nodiscard]] std::unexpected<Error> wrong_code();

}  // namespace keepstone
