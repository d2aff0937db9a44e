#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/effects.h"
#include "base/task.h"
#include "vault/erased_ids.h"

namespace keepstone {

/// Builds a mind from its records, in a scratch home that goes when this does. A home has one at a
/// time, so hold its `BackupRegister`.
class Assembly {
 public:
  /// The bodies of `erased` never reach the disk.
  [[nodiscard]] static Result<Assembly> begin(const MindFiles& target, const StorageKey& key,
                                              ErasedIds erased, const Effects& effects);

  /// In any order.
  [[nodiscard]] Result<void> add(EventRecord record);

  /// Makes the views, records the erasures that the log lacks, and closes the file. Says how many
  /// events those took. Fails with `corrupt` if an event is missing.
  [[nodiscard]] Result<std::int64_t> finish(const UseCounts& uses, Task& task);

  /// After `finish`: fails with `corrupt`, and the first problem, unless the mind verifies.
  [[nodiscard]] Result<void> verify(Task& task) const;

  [[nodiscard]] const MindFiles& files() const { return files_; }
  [[nodiscard]] const StorageKey& key() const { return key_; }

 private:
  Assembly(MindFiles files, const StorageKey& key, ErasedIds erased, Effects effects);

  [[nodiscard]] Result<std::vector<Ref>> index_and_erase(Task& task);
  [[nodiscard]] Result<void> record_erasures(const std::vector<Ref>& refs, const Id& mind);

  MindFiles files_;
  StorageKey key_;
  Effects effects_;
  /// Declared before the database, so that the folder outlives it.
  std::shared_ptr<void> cleanup_;
  std::optional<Database> db_;
  std::optional<Transaction> loading_;
  ErasedIds erased_;
  /// Of those, the ones that came with a body.
  ErasedIds stripped_;
  std::map<Position, std::string> checkpoints_;
  /// Of the events on branches that forked.
  std::map<Position, Id> predecessors_;
};

[[nodiscard]] bool has_an_assembly(const Path& home);
/// Removes what an assembly that crashed has left, which erasure would not otherwise reach.
[[nodiscard]] Result<void> discard_assemblies(const Path& home);

/// With all that it holds. Succeeds when there is no such folder.
[[nodiscard]] Result<void> remove_folder(const Path& folder);

}  // namespace keepstone
