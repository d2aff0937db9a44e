#include "access/grants.h"

#include <ranges>

#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {
namespace {

Result<std::vector<Grant>> grants_in(Database& db, std::string_view condition, SqlValues values) {
  Rows rows = TRY(db.query(
      fmt("SELECT name, min(max(permission, 0), 2), min(max(strictest, 1), 3), minds, provider,"
          " read_budget, secret_hash IS NOT NULL, created_at, has_hooks FROM grants WHERE {} ORDER "
          "BY name",
          condition),
      values));
  std::vector<Grant> grants;
  while (TRY(rows.next())) {
    grants.push_back(
        {std::string(rows.bytes(0)), static_cast<Permission>(rows.integer(1)),
         static_cast<Privacy>(rows.integer(2)),
         std::ranges::to<std::vector<std::string>>(std::views::split(rows.bytes(3), ' ')),
         std::string(rows.bytes(4)), rows.integer(5), rows.integer(6) != 0, rows.integer(7),
         rows.integer(8) != 0});
  }
  return grants;
}

Result<std::optional<Grant>> find(Registry& registry, std::string_view condition, SqlValue value) {
  std::optional<Grant> found;
  TRY(registry.read([&](Database& db) -> Result<void> {
    for (Grant& grant : TRY(grants_in(db, condition, {value}))) found = std::move(grant);
    return {};
  }));
  return found;
}

/// A token is too random to guess, so a fast hash is enough.
std::string hash_of(std::string_view token) { return std::string(bytes_of(sha256({token}))); }

Result<void> store(Registry& registry, const Grant& grant, std::string_view secret_hash) {
  invariant(grant.permission < Permission::owner);
  return registry.write([&](Database& db) -> Result<void> {
    for (const Grant& earlier : TRY(grants_in(db, "name = ?", {grant.name}))) {
      if (!earlier.is_token && secret_hash.empty()) continue;
      return fail(Errc::invalid_input,
                  "The name '{0}' is taken. Choose another, or run `keepstone token revoke {0}`.",
                  grant.name);
    }
    return db.run("INSERT OR REPLACE INTO grants VALUES (?, nullif(?, x''), ?, ?, ?, ?, ?, ?, ?)",
                  {grant.name, Blob{secret_hash}, std::to_underlying(grant.permission),
                   std::to_underlying(grant.strictest), join(grant.minds, " "), grant.provider,
                   grant.read_budget, registry.effects().now(), grant.has_hooks});
  });
}

}  // namespace

Result<std::vector<Grant>> list_grants(Registry& registry) {
  std::vector<Grant> grants;
  TRY(registry.read([&](Database& db) -> Result<void> {
    grants = TRY(grants_in(db, "true", {}));
    return {};
  }));
  return grants;
}

Result<std::optional<Grant>> grant_of_agent(Registry& registry, std::string_view name) {
  return find(registry, "name = ? AND secret_hash IS NULL", name);
}

Result<std::optional<Grant>> grant_of_token(Registry& registry, std::string_view token) {
  return find(registry, "secret_hash = ?", Blob{hash_of(token)});
}

Result<void> grant_to_agent(Registry& registry, const Grant& grant) {
  return store(registry, grant, "");
}

std::string new_token(const Effects& effects) {
  return "kst_" + to_hex(bytes_of(effects.random<32>()));
}

Result<std::string> grant_to_token(Registry& registry, const Grant& grant) {
  std::string token = new_token(registry.effects());
  TRY(store(registry, grant, hash_of(token)));
  return token;
}

Result<bool> revoke_grant(Registry& registry, std::string_view name) {
  bool was_there = false;
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM grants WHERE name = ?", {name}));
    was_there = db.changes() > 0;
    return {};
  }));
  return was_there;
}

Result<void> revoke_mind(Registry& registry, const std::string& mind) {
  return registry.write([&](Database& db) -> Result<void> {
    for (Grant& grant : TRY(grants_in(db, "true", {}))) {
      std::erase(grant.minds, mind);
      TRY(db.run("UPDATE grants SET minds = ? WHERE name = ?",
                 {join(grant.minds, " "), grant.name}));
    }
    return db.run("DELETE FROM bindings WHERE mind = ?", {mind});
  });
}

}  // namespace keepstone
