#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/registry.h"
#include "base/scope.h"

namespace keepstone {

/// Each includes those before it. The values are stored.
enum class Permission : std::uint8_t { read, write, admin, owner };

/// Those that the owner can give away, indexed by `Permission`.
inline constexpr std::array<std::string_view, 3> kPermissionNames = {"read", "write", "admin"};

inline constexpr std::int64_t kUsualReadBudget = 10'000;

/// What the owner lets one agent, or the bearer of one token, do.
struct Grant {
  std::string name;
  Permission permission = Permission::read;
  Privacy strictest = Privacy::private_;
  /// The first is used unless another is named.
  std::vector<std::string> minds;
  /// Whose cloud gets what it reads. Empty if that stays on this machine.
  std::string provider;
  /// How many different items it may read in an hour. Zero is no limit.
  std::int64_t read_budget = kUsualReadBudget;
  /// Otherwise it is an agent that this machine starts, and is known by its name.
  bool is_token = false;
  Time created_at = 0;
  /// Whether the owner wants hooks in the agent, if it can have them.
  bool has_hooks = true;
};

[[nodiscard]] Result<std::vector<Grant>> list_grants(Registry& registry);
[[nodiscard]] Result<std::optional<Grant>> grant_of_agent(Registry& registry,
                                                          std::string_view name);
[[nodiscard]] Result<std::optional<Grant>> grant_of_token(Registry& registry,
                                                          std::string_view token);

/// Replaces the agent's earlier grant.
[[nodiscard]] Result<void> grant_to_agent(Registry& registry, const Grant& grant);
/// Gives the token, of which only a hash is kept. Fails if the name is taken.
[[nodiscard]] Result<std::string> grant_to_token(Registry& registry, const Grant& grant);
/// 256 random bits, marked so that the scan at the door knows them.
[[nodiscard]] std::string new_token(const Effects& effects);

/// False if there was none of that name.
[[nodiscard]] Result<bool> revoke_grant(Registry& registry, std::string_view name);
/// So that a later mind of the same name is not open to anybody.
[[nodiscard]] Result<void> revoke_mind(Registry& registry, const std::string& mind);

}  // namespace keepstone
