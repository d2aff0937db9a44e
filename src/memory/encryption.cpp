#include "memory/encryption.h"

#include "base/text.h"
#include "log/keyring.h"
#include "log/recovery_key.h"
#include "log/storage_keys.h"
#include "log/unlock.h"
#include "memory/file_copy.h"
#include "memory/mind.h"
#include "memory/replacement.h"
#include "memory/scrub.h"

namespace keepstone {
namespace {

constexpr int kPatienceForReaders = 10'000;

void clear_keyring(const std::optional<WrappedKey>& wrapped, Task& task) {
  const KeySlot* slot = wrapped ? wrapped->find(Way::keyring) : nullptr;
  if (slot == nullptr) return;
  if (const auto removed = remove_from_keyring(slot->place); !removed) {
    task.notice(fmt("{} Remove Keepstone's entry {} from it by hand: it is no longer needed.",
                    removed.error().message, slot->place));
  }
}

Result<void> discard_wrapped_key(const Path& file, Task& task) {
  clear_keyring(WrappedKey::load(file).value_or(std::nullopt), task);
  TRY(remove_file(with_suffix(file, ".new")));
  return remove_file(file);
}

Result<KeySlot> slot_for_key_file(const Secret& key, const Path& file, const MindFiles& files,
                                  const Effects& effects, Task& task) {
  if (is_inside(real_path(file), real_path(files.home))) {
    return fail(Errc::invalid_input,
                "A key file inside the home would go wherever the mind goes. Name one elsewhere.");
  }
  if (!path_exists(file)) {
    TRY(replace_file(file, to_hex(bytes_of(effects.random<32>())) + "\n"));
    task.notice(fmt("The key file {} was made. Whoever has it can read the mind.", file.string()));
  }
  return KeySlot::seal(key, Way::key_file, TRY(read_key_file(file)), file.string(), effects);
}

Result<WrappedKey> wrap_key(const Secret& key, const Ways& ways, const MindFiles& files,
                            const Effects& effects, Task& task) {
  WrappedKey wrapped{id_of_key(key)};
  if (ways.passphrase)
    wrapped.slots.push_back(
        TRY(KeySlot::seal(key, Way::passphrase, *ways.passphrase, "", effects)));
  if (ways.key_file)
    wrapped.slots.push_back(TRY(slot_for_key_file(key, *ways.key_file, files, effects, task)));
  if (ways.keyring) {
    const std::string entry = to_hex(bytes_of(wrapped.id));
    const std::string secret = to_hex(bytes_of(effects.random<32>()));
    if (const auto stored = store_in_keyring(entry, files.name, secret); !stored) {
      return fail(Errc::locked, "{} Nothing was changed. Use --passphrase or --key-file instead.",
                  stored.error().message);
    }
    wrapped.slots.push_back(TRY(KeySlot::seal(key, Way::keyring, secret, entry, effects)));
  }
  return wrapped;
}

/// The mind, open, with no other writer, and with no earlier conversion unfinished.
class Conversion {
 public:
  static Result<Conversion> begin(const MindFiles& files, const Effects& effects, Task& task) {
    std::error_code ignored;
    if (std::filesystem::is_symlink(files.mind(), ignored)) {
      return fail(Errc::invalid_input,
                  "{} is a link, and the file that it names would stay as it is. Put that file in "
                  "its place first.",
                  files.mind().string());
    }
    Mind mind = TRY(Mind::open(files, effects, task));
    FileLock lock = TRY(FileLock::acquire(files.lock()));
    if (mind.is_stale())
      return fail(Errc::busy, "Another program has just replaced the mind. Try again.");
    TRY(adopt_next_key(files));
    TRY(discard_wrapped_key(next_wrapped_key(files), task));
    TRY(remove_conversion_draft(files));
    return Conversion(std::move(lock), std::move(mind));
  }

  /// Closes the mind.
  Result<void> rewrite_under(const StorageKey& key, Task& task) {
    const MindFiles files = mind_.files();
    Result<void> done = draft_under(key, std::move(mind_), task).and_then([&] {
      return replace_mind_file(files, conversion_draft(files));
    });
    if (!done) std::ignore = remove_conversion_draft(files);
    return done;
  }

 private:
  Conversion(FileLock lock, Mind mind) : lock_(std::move(lock)), mind_(std::move(mind)) {}

  static Result<void> draft_under(const StorageKey& key, Mind mind, Task& task) {
    Database& db = mind.store().db;
    // Until the swap, the old file must be whole without its WAL.
    TRY(empty_the_wal(db, kPatienceForReaders));
    return copy_mind_file(db, conversion_draft(mind.files()), key, mind.effects(), task);
  }

  FileLock lock_;
  Mind mind_;
};

/// Opening makes the spare copy again, as the next command would.
void restore_spare(const MindFiles& files, const Effects& effects, Task& task) {
  if (const auto mind = Mind::open(files, effects, task); !mind) task.notice(mind.error().message);
}

}  // namespace

Result<std::string> encrypt_mind(const MindFiles& files, const Ways& ways, const Effects& effects,
                                 Task& task) {
  invariant(ways.passphrase || ways.key_file || ways.keyring);
  const Secret key = effects.random<32>();
  keep_unlocked(key);
  if (!Mind::exists(files)) {
    TRY(create_private_folder(files.home));
    const FileLock lock = TRY(FileLock::acquire(files.lock()));
    if (Mind::exists(files))
      return fail(Errc::busy, "Another program has just made that mind. Try again.");
    TRY(TRY(wrap_key(key, ways, files, effects, task)).save(files.wrapped_key()));
    return recovery_key_of(key);
  }
  {
    Conversion conversion = TRY(Conversion::begin(files, effects, task));
    const std::optional<WrappedKey> before = TRY(WrappedKey::load(files.wrapped_key()));
    TRY(TRY(wrap_key(key, ways, files, effects, task)).save(next_wrapped_key(files)));
    TRY(conversion.rewrite_under(key, task));
    // The mind has its new key by now, so the recovery key must be shown whatever happens.
    if (const auto adopted = adopt_next_key(files); adopted) {
      clear_keyring(before, task);
    } else {
      task.notice(adopted.error().message);
    }
  }
  restore_spare(files, effects, task);
  return recovery_key_of(key);
}

Result<void> decrypt_mind(const MindFiles& files, const Effects& effects, Task& task) {
  {
    Conversion conversion = TRY(Conversion::begin(files, effects, task));
    TRY(conversion.rewrite_under(std::nullopt, task));
    TRY(remove_storage_keys(files, task));
  }
  restore_spare(files, effects, task);
  return {};
}

Result<void> set_passphrase(const MindFiles& files, const std::string& passphrase,
                            const Effects& effects, Task& task) {
  Task quiet{.cancel = task.cancel, .ask_secret = task.ask_secret};
  const StorageKey key = TRY(unlock(files, quiet));
  const FileLock lock = TRY(FileLock::acquire(files.lock()));
  TRY(adopt_next_key(files));
  if (!key || TRY(unlock(files, quiet)) != key)
    return fail(Errc::busy, "Another program has just changed the mind's key. Try again.");
  WrappedKey wrapped = TRY(WrappedKey::load(files.wrapped_key())).value_or(WrappedKey{});
  if (wrapped.id != id_of_key(*key)) wrapped = {id_of_key(*key)};
  std::erase_if(wrapped.slots, [](const KeySlot& slot) { return slot.way == Way::passphrase; });
  wrapped.slots.insert(wrapped.slots.begin(),
                       TRY(KeySlot::seal(*key, Way::passphrase, passphrase, "", effects)));
  return wrapped.save(files.wrapped_key());
}

Result<void> remove_storage_keys(const MindFiles& files, Task& task) {
  TRY(remove_conversion_draft(files));
  for (const Path& file : {next_wrapped_key(files), files.wrapped_key()})
    TRY(discard_wrapped_key(file, task));
  const Path folder = files.wrapped_key().parent_path();
  return path_exists(folder) ? sync_folder(folder) : Result<void>();
}

}  // namespace keepstone
