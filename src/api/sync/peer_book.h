#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/places.h"
#include "sync/team_log.h"

namespace keepstone {

/// How the last syncs with a device or a database went.
struct Contact {
  /// A base URL, or a database's address. Empty for a device that calls this one.
  std::string address;
  std::optional<Time> synced_at;
  /// Why the last try failed. Empty if it did not.
  std::string fault;
};

struct Peer : Contact {
  PublicKey key{};
  /// What it held at `synced_at`.
  Heads heads;
};

/// What one home knows of whom a mind syncs with. It is never replicated or backed up.
struct PeerBook {
  Id mind;
  std::vector<Peer> peers;
  Contact database;
  TeamProgress progress;

  /// Empty if there is none, or it cannot be read.
  [[nodiscard]] static PeerBook load(const MindFiles& files);
  /// Empty too if it is of a mind that had the name before.
  [[nodiscard]] static PeerBook load(const MindFiles& files, const Id& mind);
  /// Safe beside other processes.
  [[nodiscard]] static Result<void> update(const MindFiles& files, const Id& mind,
                                           const std::function<void(PeerBook&)>& change);
  [[nodiscard]] static Result<void> remove(const MindFiles& files);

  /// The devices and the database that this one calls.
  [[nodiscard]] std::vector<Contact> contacts() const;
  [[nodiscard]] const Peer* find(const PublicKey& key) const;
  [[nodiscard]] Peer& find_or_add(const PublicKey& key);
};

[[nodiscard]] inline Path sync_folder_of(const Path& home) { return home / "sync"; }
[[nodiscard]] Path sync_file(const MindFiles& files, std::string_view suffix);

/// The minds of a home that have a book.
[[nodiscard]] std::vector<MindFiles> shared_minds(const Path& home);

/// Records a sync that ended well. An empty `address` leaves the known one.
[[nodiscard]] Result<void> note_sync(const MindFiles& files, const Id& mind, const PublicKey& peer,
                                     std::string_view address, const Heads& heads, Time now);

}  // namespace keepstone
