#include "access/browsers.h"

#include "access/grants.h"
#include "base/crypto.h"
#include "base/id.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr Time kLifeOfACode = 10 * kMinute;
constexpr Time kLongestUnused = 30 * kDay;
constexpr Time kStepOfUse = 10 * kMinute;
constexpr std::size_t kLongestLabel = 80;

/// Controls, and the marks that turn the direction of the text around them.
bool is_unprintable(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

std::string clean_label(std::string_view given) {
  std::string label;
  for (std::size_t at = 0; at < given.size();) {
    const char32_t character = next_character(given, at);
    append_character(label, is_unprintable(character) ? U' ' : character);
  }
  label = collapse_space(label);
  if (label.size() > kLongestLabel) label.resize(character_start(label, kLongestLabel));
  return std::string(trim(label));
}

/// With no hash, all that are signed in.
Result<std::vector<Browser>> browsers_with(Registry& registry, std::string_view hash) {
  std::vector<Browser> browsers;
  TRY(registry.read([&](Database& db) -> Result<void> {
    Rows rows =
        TRY(db.query("SELECT id, label, signed_in_at, used_at FROM browsers WHERE used_at > ?1 AND"
                     " (?2 OR secret_hash = ?3) ORDER BY signed_in_at DESC, rowid DESC",
                     {registry.effects().now() - kLongestUnused, hash.empty(), Blob{hash}}));
    while (TRY(rows.next())) {
      browsers.push_back({std::string(rows.bytes(0)), std::string(rows.bytes(1)), rows.integer(2),
                          rows.integer(3)});
    }
    return {};
  }));
  return browsers;
}

std::unexpected<Error> no_such_code() {
  return fail(Errc::unauthenticated,
              "That sign-in link is wrong, used or more than ten minutes old. Run `keepstone "
              "signin` for a new one.");
}

}  // namespace

Result<SignInCode> new_sign_in_code(Registry& registry) {
  const Time now = registry.effects().now();
  SignInCode made{new_token(registry.effects()), now + kLifeOfACode};
  const Hash hash = sha256({made.code});
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(
        db.run("DELETE FROM sign_in_codes WHERE expires_at < ? OR rowid NOT IN"
               " (SELECT rowid FROM sign_in_codes ORDER BY rowid DESC LIMIT ?)",
               {now, kMostSignInCodes - 1}));
    return db.run("INSERT INTO sign_in_codes VALUES (?, ?)",
                  {Blob{bytes_of(hash)}, made.expires_at});
  }));
  return made;
}

Result<SignedIn> sign_browser_in(Registry& registry, std::string_view code,
                                 std::string_view label) {
  const Time now = registry.effects().now();
  const Hash code_hash = sha256({code});
  // Anybody can send a code, so a wrong one must not cost a write.
  std::optional<Time> expires_at;
  TRY(registry.read([&](Database& db) -> Result<void> {
    expires_at = TRY(db.integer("SELECT expires_at FROM sign_in_codes WHERE secret_hash = ?",
                                {Blob{bytes_of(code_hash)}}));
    return {};
  }));
  if (!expires_at || now > *expires_at) return no_such_code();

  SignedIn made{Id::generate(registry.effects()).brief(), new_token(registry.effects())};
  const Hash token_hash = sha256({made.token});
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM sign_in_codes WHERE secret_hash = ?", {Blob{bytes_of(code_hash)}}));
    if (db.changes() == 0) return no_such_code();
    TRY(
        db.run("DELETE FROM browsers WHERE used_at <= ? OR rowid NOT IN"
               " (SELECT rowid FROM browsers ORDER BY used_at DESC, rowid DESC LIMIT ?)",
               {now - kLongestUnused, kMostBrowsers - 1}));
    return db.run("INSERT INTO browsers VALUES (?1, ?2, ?3, ?4, ?4)",
                  {made.browser, Blob{bytes_of(token_hash)}, clean_label(label), now});
  }));
  return made;
}

Result<std::optional<Browser>> browser_of_token(Registry& registry, std::string_view token) {
  const Hash hash = sha256({token});
  std::vector<Browser> found = TRY(browsers_with(registry, bytes_of(hash)));
  if (found.empty()) return std::nullopt;
  const Time now = registry.effects().now();
  if (now - found.front().used_at >= kStepOfUse) {
    // A full disk must not sign the owner out.
    std::ignore = registry.write(
        [&](Database& db) {
          return db.run("UPDATE browsers SET used_at = ? WHERE id = ?", {now, found.front().id});
        },
        /*durable=*/false);
  }
  return std::move(found.front());
}

Result<std::vector<Browser>> list_browsers(Registry& registry) {
  return browsers_with(registry, "");
}

Result<bool> sign_browser_out(Registry& registry, std::string_view id) {
  if (!registry.exists()) return false;
  bool was_there = false;
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM browsers WHERE id = ?", {id}));
    was_there = db.changes() > 0;
    // Any of them may be a link that it made for itself.
    return was_there ? db.run("DELETE FROM sign_in_codes") : Result<void>();
  }));
  return was_there;
}

}  // namespace keepstone
