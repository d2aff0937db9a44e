#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/crypto.h"
#include "base/effects.h"
#include "base/storage_key.h"

namespace keepstone {

/// The values are stored.
enum class Way : std::uint8_t { passphrase, key_file, keyring };

inline constexpr std::array<std::string_view, 3> kWayNames = {"passphrase", "key_file", "keyring"};

/// A storage key, encrypted under the secret of one way to unlock it.
struct KeySlot {
  Way way = Way::passphrase;
  Bytes<16> salt{};
  /// Argon2id's cost, for a passphrase.
  std::uint64_t passes = 0;
  std::uint64_t kibibytes = 0;
  /// The key file's path, or the keyring's entry.
  std::string place;
  Bytes<48> box{};

  [[nodiscard]] static Result<KeySlot> seal(const Secret& key, Way way, std::string_view secret,
                                            std::string place, const Effects& effects);
  /// Nothing if the secret is wrong. A process pays for Argon2id once for each slot and passphrase.
  [[nodiscard]] Result<std::optional<Secret>> open(std::string_view secret) const;
};

/// The content of `MindFiles::wrapped_key`.
struct WrappedKey {
  KeyId id{};
  std::vector<KeySlot> slots;

  /// Nothing if the file is missing or damaged.
  [[nodiscard]] static Result<std::optional<WrappedKey>> load(const Path& file);
  [[nodiscard]] Result<void> save(const Path& file) const;

  [[nodiscard]] const KeySlot* find(Way way) const;
};

/// A key file's secret: its content, less what an editor may add. Refuses one that is too short.
[[nodiscard]] Result<std::string> read_key_file(const Path& file);

}  // namespace keepstone
