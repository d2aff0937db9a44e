#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vault/backup_folder.h"
#include "vault/erased_ids.h"

namespace keepstone {

/// A file of the events from one position to another.
struct Pack {
  std::string file;
  Position first = 0;
  Position last = 0;
  /// Of the file as it lies there, in hex.
  std::string sha256;
};

/// What a backup of one mind consists of. Packs that it does not list are no part of it.
struct ShelfManifest {
  Id mind;
  std::string name;
  Time made_at = 0;
  bool was_encrypted = false;
  /// The newest event's leaf hash, in hex, by which a mind is known to continue this backup.
  std::string last_leaf;
  /// In order, with no gap.
  std::vector<Pack> packs;
  /// The events that have no body there.
  std::set<Position> erased;
  UseCounts uses;

  [[nodiscard]] Position events() const { return packs.empty() ? 0 : packs.back().last; }
};

/// One mind's files in a backup folder. What cannot be opened or parsed fails with `corrupt`.
class Shelf {
 public:
  /// For reading, with the folder's key or the mind's.
  Shelf(Path path, AgeKey key) : path_(std::move(path)), key_(std::move(key)) {}
  /// For writing too.
  Shelf(Path path, const BackupFolder& folder, const MindIdentity& mind);

  [[nodiscard]] const Path& path() const { return path_; }

  /// Nothing if no backup was ever finished here.
  [[nodiscard]] Result<std::optional<ShelfManifest>> manifest() const;
  /// What the packs themselves add up to, from the first event to the first gap or damage. Nothing
  /// if the first is lost.
  [[nodiscard]] Result<std::optional<ShelfManifest>> manifest_of_packs() const;
  [[nodiscard]] static bool has_a_manifest(const Path& shelf);
  /// Makes it the backup, all at once, and then removes the packs that it does not list.
  [[nodiscard]] Result<void> commit(const ShelfManifest& manifest) const;
  [[nodiscard]] Result<void> remove_packs_but(std::span<const Pack> kept) const;

  [[nodiscard]] Result<std::vector<EventRecord>> read(const Pack& pack) const;
  [[nodiscard]] bool is_whole(const Pack& pack) const;
  /// `lines` are those of the records from `first` to `last`.
  [[nodiscard]] Result<Pack> write(Position first, Position last, std::string lines) const;
  /// The highest position that a pack's name claims, listed or not.
  [[nodiscard]] Result<Position> reach() const;

  /// Kept apart from the manifest and written before it, so that they hold for an older one too.
  [[nodiscard]] Result<ErasedIds> erasures() const;
  [[nodiscard]] Result<void> save_erasures(const ErasedIds& ids) const;

 private:
  /// By their names alone, so with no checksums. The longest comes first, where several begin
  /// alike.
  [[nodiscard]] Result<std::vector<Pack>> packs_lying_there() const;
  [[nodiscard]] Result<std::string> open_file(std::string_view name) const;
  [[nodiscard]] Result<void> seal_file(std::string_view name, std::string_view plain) const;
  [[nodiscard]] std::unexpected<Error> damaged(std::string_view name) const;

  Path path_;
  AgeKey key_;
  std::vector<std::string> recipients_;
};

}  // namespace keepstone
