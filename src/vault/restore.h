#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "vault/assembly.h"
#include "vault/shelf.h"

namespace keepstone {

inline constexpr std::string_view kIfBackupIsDamaged =
    "Use another backup, or add --salvage to restore as much as is whole.";

/// A whole mind as a backup or an export holds it.
struct StoredMind {
  Id id;
  std::string name;
  Time made_at = 0;
  Position events = 0;
  /// In hex, of the newest event.
  std::string last_leaf;
  bool was_encrypted = false;
  /// Those that its backup folder knows of.
  ErasedIds erased;
  UseCounts uses;
  /// Adds every record.
  std::function<Result<void>(Assembly&, Task&)> load;
};

/// Nothing if no backup was ever finished there. To `salvage` is to go by the packs, as far as they
/// are whole.
[[nodiscard]] Result<std::optional<StoredMind>> stored_on(const Shelf& shelf, Task& task,
                                                          bool salvage = false);

/// The minds in a backup, the newest first. One that cannot be read is a notice, unless all are so.
[[nodiscard]] Result<std::vector<StoredMind>> stored_in(const UnlockedBackup& backup, Task& task,
                                                        bool salvage = false);

struct Assembled {
  Assembly assembly;
  /// How many events it had that have been erased since.
  std::int64_t erased = 0;
};

/// Builds and verifies it under `key`, less all that it or the list of `target` has as erased.
/// Changes no mind.
[[nodiscard]] Result<Assembled> assemble(const StoredMind& stored, const MindFiles& target,
                                         const StorageKey& key, const Effects& effects, Task& task);

/// Makes it the mind `target`, in place of any that is there and under that one's key. Says how
/// many events were erased from it on the way.
[[nodiscard]] Result<std::int64_t> restore_mind(const StoredMind& stored, const MindFiles& target,
                                                const Effects& effects, Task& task);

}  // namespace keepstone
