#pragma once

#include <string>
#include <vector>

#include "base/effects.h"
#include "base/files.h"
#include "log/event_log.h"
#include "vault/sealing.h"

namespace keepstone {

inline constexpr std::int64_t kBackupFormat = 1;
/// 256 MB and about a second, as the age program has it.
inline constexpr std::uint8_t kPassphraseWork = 18;

/// A folder of backups, with all that is needed to write to it. None of that opens it.
struct BackupFolder {
  Path path;
  /// The public half of the folder's key.
  std::string recipient;
  /// The private half, under the passphrase, as it lies in the folder.
  std::string wrapped_key;

  /// Fails unless the folder is new or empty.
  [[nodiscard]] static Result<void> check_is_free(const Path& path);
  [[nodiscard]] static Result<BackupFolder> create(const Path& path, std::string_view passphrase,
                                                   const Effects& effects,
                                                   std::uint8_t work = kPassphraseWork);

  /// False while its disk is away, or another is in its place.
  [[nodiscard]] bool is_there() const;
  /// Writes the key, the label and the instructions, if they are missing or changed.
  [[nodiscard]] Result<void> keep_up() const;

  /// A second key to one mind's files, which whoever can open that mind can make. So backups and
  /// erasures need no passphrase, and yet the home holds no key to an encrypted mind's backup.
  [[nodiscard]] AgeKey key_for(const MindIdentity& mind) const;

  [[nodiscard]] Path shelf_for(const Id& mind, std::string_view name) const;
  /// Of every mind, or of one under any name.
  [[nodiscard]] Result<std::vector<Path>> shelves(const std::optional<Id>& mind = {}) const;

  /// The home's own files, such as its settings. Only the passphrase opens them.
  [[nodiscard]] Result<void> save_home_files(const TarFiles& files) const;
  [[nodiscard]] Result<TarFiles> home_files(const AgeKey& key) const;
};

[[nodiscard]] std::string mind_name_on(const Path& shelf);

[[nodiscard]] bool is_backup_folder(const Path& path);

struct UnlockedBackup {
  BackupFolder folder;
  AgeKey key;

  /// Fails with `locked` for a wrong passphrase.
  [[nodiscard]] static Result<UnlockedBackup> open(const Path& path, std::string_view passphrase);
};

/// In order. Empty if there is no such folder.
[[nodiscard]] Result<std::vector<std::string>> names_in(const Path& folder);

/// Whether it holds nothing but what systems put on an empty disk, and `expected`.
[[nodiscard]] Result<bool> holds_only(const Path& folder,
                                      std::span<const std::string_view> expected = {});

}  // namespace keepstone
