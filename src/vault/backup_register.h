#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vault/backup_folder.h"

namespace keepstone {

/// One mind in one folder.
struct HeldMind {
  std::string name;
  Id id;
  std::optional<Time> backed_up_at;
  std::optional<Time> proven_at;
  /// The `digest_of` the erasures that have reached the folder.
  std::string erasures;
  /// The mind is gone from the home, and is still to be removed from the folder.
  bool is_removed = false;

  /// Whether the home knows of an erasure that has not reached the folder.
  [[nodiscard]] Result<bool> is_behind(const Path& home) const;
};

struct RegisteredBackup {
  BackupFolder folder;
  /// The names of the minds that go there. Empty for all, those to come included.
  std::vector<std::string> only;
  /// Each is listed before anything of it is written, so that an erasure cannot miss it.
  std::vector<HeldMind> minds;
  /// Its copy of the audit log has a name that was erased since.
  bool has_stale_audit = false;

  [[nodiscard]] bool takes(std::string_view name) const;
  /// Adds it if need be.
  HeldMind& hold(std::string_view name, const Id& id);
};

struct PastExport {
  Path path;
  Id mind;
};

/// The backups that a home keeps up, and the exports that it has made.
struct BackupList {
  std::vector<RegisteredBackup> backups;
  std::vector<PastExport> exports;

  /// Empty if there is no file. It may be read without the lock.
  [[nodiscard]] static Result<BackupList> load(const Path& home);

  /// The one that is at that path now. Null if none is.
  [[nodiscard]] RegisteredBackup* present_at(const Path& path);
  /// So that an erasure's receipt can name it.
  void note_export(const Path& path, const Id& mind);
  /// Adds it, for `only` those minds, unless it is there already.
  RegisteredBackup& enrol(const BackupFolder& folder, std::vector<std::string> only);
};

/// The list, and the sole right to change it or to write to a backup.
class BackupRegister : public BackupList {
 public:
  /// The first waits its turn. The second fails with `busy` after a few seconds.
  [[nodiscard]] static Result<BackupRegister> open(const Path& home);
  [[nodiscard]] static Result<BackupRegister> open_soon(const Path& home);

  [[nodiscard]] Result<void> save() const;

 private:
  BackupRegister(BackupList list, Path home, FileLock lock)
      : BackupList(std::move(list)), home_(std::move(home)), lock_(std::move(lock)) {}

  Path home_;
  FileLock lock_;
};

}  // namespace keepstone
