#include "log/storage_keys.h"

#include <map>
#include <mutex>

namespace keepstone {
namespace {

struct UnlockedKeys {
  std::mutex mutex;
  std::map<KeyId, Secret> by_id;
};

UnlockedKeys& unlocked_keys() {
  static UnlockedKeys keys;
  return keys;
}

Result<std::optional<WrappedKey>> next_key_if_named(const MindFiles& files,
                                                    const std::optional<KeyId>& named) {
  if (!named) return std::nullopt;
  const auto next = TRY(WrappedKey::load(next_wrapped_key(files)));
  return next && next->id == named ? next : std::nullopt;
}

Result<Protection> protection_under(const FileHeader& header, const MindFiles& files) {
  if (header.is_plain) return Protection{};
  if (auto next = TRY(next_key_if_named(files, header.key))) {
    // Whoever holds the lock, or the next to come, does it otherwise.
    if (const auto lock = FileLock::acquire_if_free(files.lock()))
      std::ignore = adopt_next_key(files);
    return Protection{true, header.key, std::move(next)};
  }
  return Protection{header.key || path_exists(files.wrapped_key()), header.key,
                    TRY(WrappedKey::load(files.wrapped_key()))};
}

}  // namespace

Result<Protection> Protection::of(const MindFiles& files) {
  for (;;) {
    const FileHeader header = FileHeader::of(files.mind());
    Result<Protection> found = protection_under(header, files);
    // Otherwise a conversion came between the reading of the header and that of its key.
    if (header.is_plain || FileHeader::of(files.mind()).key == header.key) return found;
  }
}

Result<void> adopt_next_key(const MindFiles& files) {
  if (!TRY(next_key_if_named(files, FileHeader::of(files.mind()).key))) return {};
  // The swap may not have been synced, and the old key must not go before it is.
  TRY(sync_folder(files.home));
  return rename_durably(next_wrapped_key(files), files.wrapped_key());
}

void keep_unlocked(const Secret& key) {
  const std::scoped_lock lock(unlocked_keys().mutex);
  unlocked_keys().by_id[id_of_key(key)] = key;
}

StorageKey unlocked_key(const KeyId& id) {
  const std::scoped_lock lock(unlocked_keys().mutex);
  const auto found = unlocked_keys().by_id.find(id);
  return found == unlocked_keys().by_id.end() ? StorageKey() : found->second;
}

}  // namespace keepstone
