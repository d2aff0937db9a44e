#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/registry.h"

// How the owner gets from a terminal into a browser. Only hashes of codes and tokens are kept.

namespace keepstone {

/// Beyond these, the oldest code or the longest unused browser gives way.
inline constexpr std::int64_t kMostSignInCodes = 20;
inline constexpr std::int64_t kMostBrowsers = 100;

struct SignInCode {
  std::string code;
  Time expires_at = 0;
};

/// One in which the owner is signed in, until it has gone unused for 30 days.
struct Browser {
  std::string id;
  std::string label;
  Time signed_in_at = 0;
  /// Up to ten minutes behind, so that few requests write.
  Time used_at = 0;
};

struct SignedIn {
  std::string browser;
  std::string token;
};

/// Good for one use, within ten minutes.
[[nodiscard]] Result<SignInCode> new_sign_in_code(Registry& registry);

/// Uses the code up. Fails with `unauthenticated`. `label` is cleaned, and cut to 80 bytes.
[[nodiscard]] Result<SignedIn> sign_browser_in(Registry& registry, std::string_view code,
                                               std::string_view label);

/// Counts as a use.
[[nodiscard]] Result<std::optional<Browser>> browser_of_token(Registry& registry,
                                                              std::string_view token);

/// The latest to sign in comes first.
[[nodiscard]] Result<std::vector<Browser>> list_browsers(Registry& registry);

/// Links that have not been used end too. False if there was none with that id.
[[nodiscard]] Result<bool> sign_browser_out(Registry& registry, std::string_view id);

}  // namespace keepstone
