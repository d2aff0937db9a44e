#include "log/unlock.h"

#include "base/text.h"
#include "log/keyring.h"
#include "log/recovery_key.h"
#include "log/storage_keys.h"

namespace keepstone {
namespace {

constexpr int kMostPassphraseTries = 3;

/// Tries each way in turn, those that trouble nobody first.
class Unlocker {
 public:
  Unlocker(const MindFiles& files, const Protection& protection, Task& task)
      : files_(files), protection_(protection), task_(task) {}

  Result<Secret> run() {
    // A file that an earlier key encrypted needs that recovery key, whatever else would work.
    const std::string given = environment("KEEPSTONE_PASSPHRASE").value_or("");
    if (const auto key = as_recovery_key(given)) return *key;
    if (const auto key = protection_.named.and_then(unlocked_key)) return *key;
    if (const auto key = protection_.wrapped ? unlocked_key(protection_.wrapped->id) : StorageKey())
      return *key;
    if (const auto key = TRY(from_key_file())) return *key;
    if (const auto key = TRY(from_keyring(false))) return *key;
    if (const auto key = TRY(from_passphrase(given))) return *key;
    if (!given.empty()) obstacles_.emplace_back("KEEPSTONE_PASSPHRASE does not unlock it.");
    if (!task_.ask_secret) return locked();
    if (const auto key = TRY(from_keyring(true))) return *key;
    for (int tries = 0; tries < kMostPassphraseTries; ++tries) {
      const std::string typed = TRY(task_.ask_secret(
          fmt("{}{} for the mind '{}': ", tries > 0 ? "That does not unlock it. " : "",
              slot(Way::passphrase) != nullptr ? "Passphrase" : "Recovery key", files_.name)));
      if (typed.empty()) break;
      if (const auto key = as_recovery_key(typed)) return *key;
      if (const auto key = TRY(from_passphrase(typed))) return *key;
    }
    return locked();
  }

 private:
  [[nodiscard]] const KeySlot* slot(Way way) const {
    return protection_.wrapped ? protection_.wrapped->find(way) : nullptr;
  }

  [[nodiscard]] StorageKey as_recovery_key(std::string_view typed) const {
    const StorageKey key = read_recovery_key(typed);
    if (!key || id_of_key(*key) == protection_.named) return key;
    // If neither file can name the key, the mind can only be made anew, and any key will do.
    const bool fits =
        protection_.wrapped ? protection_.wrapped->id == id_of_key(*key) : !protection_.named;
    return fits ? key : std::nullopt;
  }

  [[nodiscard]] Result<StorageKey> from_passphrase(std::string_view typed) const {
    const KeySlot* wrapped = slot(Way::passphrase);
    return wrapped == nullptr || typed.empty() ? StorageKey() : wrapped->open(trim(typed));
  }

  Result<StorageKey> from_key_file() {
    const KeySlot* wrapped = slot(Way::key_file);
    if (wrapped == nullptr) return std::nullopt;
    const Path file = absolute_path(environment("KEEPSTONE_KEY_FILE").value_or(wrapped->place));
    for (const Path& each : {file, Path(wrapped->place)}) {
      const auto secret = read_key_file(each);
      if (const auto key = secret ? TRY(wrapped->open(*secret)) : StorageKey()) return key;
    }
    obstacles_.push_back(fmt("The key file {} {}; KEEPSTONE_KEY_FILE names another.", file.string(),
                             path_exists(file) ? "does not unlock it" : "is missing"));
    return std::nullopt;
  }

  Result<StorageKey> from_keyring(bool may_ask) {
    const KeySlot* wrapped = slot(Way::keyring);
    if (wrapped == nullptr) return std::nullopt;
    const auto secret = find_in_keyring(wrapped->place, may_ask);
    if (secret) return wrapped->open(*secret);
    if (!may_ask) obstacles_.push_back(secret.error().message);
    return std::nullopt;
  }

  std::unexpected<Error> locked() {
    if (!protection_.wrapped)
      obstacles_.push_back(fmt("{} is missing or damaged.", files_.wrapped_key().string()));
    obstacles_.push_back(
        fmt("Give its {} at a terminal, or in KEEPSTONE_PASSPHRASE.",
            slot(Way::passphrase) != nullptr ? "passphrase or recovery key" : "recovery key"));
    return fail(Errc::locked, "The mind '{}' is locked. {}", files_.name, join(obstacles_, " "));
  }

  const MindFiles& files_;
  const Protection& protection_;
  Task& task_;
  std::vector<std::string> obstacles_;
};

}  // namespace

Result<StorageKey> unlock(const MindFiles& files, Task& task) {
  for (;;) {
    const Protection protection = TRY(Protection::of(files));
    if (!protection.is_encrypted) return std::nullopt;
    Result<Secret> found = Unlocker(files, protection, task).run();
    // A conversion by another program takes the old key's entry out of the keyring.
    if (!found && found.error().code == Errc::locked &&
        FileHeader::of(files.mind()).key != protection.named)
      continue;
    const Secret key = TRY(std::move(found));
    keep_unlocked(key);
    if (!protection.wrapped) {
      task.notice(fmt(
          "{} is missing or damaged, so only the recovery key unlocks this mind. Run `keepstone "
          "mind passphrase {}`.",
          files.wrapped_key().string(), files.name));
    }
    return key;
  }
}

}  // namespace keepstone
