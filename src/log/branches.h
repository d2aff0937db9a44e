#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/sqlite.h"
#include "log/checkpoint.h"
#include "log/event_log.h"
#include "log/merkle.h"

// A writer's log has one branch, unless two exact copies of a home both wrote. Each branch is a row
// of `writers`. All of this works within the caller's transaction.

namespace keepstone {

struct Branch {
  std::int64_t number = 0;
  PublicKey writer{};
  /// Over all its events, those that it shares with an earlier branch included.
  MerkleFrontier tree;
  std::int64_t clock = 0;
  /// The last event that it shares with an earlier branch. Zero for a writer's first.
  Position forks_after = 0;
};

/// Oldest first.
[[nodiscard]] Result<std::vector<Branch>> branches_of(Database& db);

/// The leaf hashes of a branch, in order, from its writer's first event.
[[nodiscard]] Result<std::vector<Hash>> leaves_of_branch(Database& db, std::int64_t number);

/// The tree of a writer's events up to and including the one at `position`.
[[nodiscard]] Result<MerkleFrontier> tree_up_to(Database& db, Position position);

/// Whether the branch is, or once was, what `checkpoint` describes.
[[nodiscard]] Result<bool> passes_through(Database& db, const Id& mind, const Branch& branch,
                                          const Checkpoint& checkpoint);

/// The event before this one in its writer's log. Nothing for a writer's first.
[[nodiscard]] Result<std::optional<Id>> predecessor_of(Database& db, Position position);

/// The events of other keys that came after the first of `own`, oldest first.
[[nodiscard]] Result<std::vector<Position>> added_by_others(Database& db, const PublicKey& own);

/// Gives events that were written elsewhere their leaves.
class Grafter {
 public:
  [[nodiscard]] static Result<Grafter> open(Database& db);

  /// Puts it after `follows`, on a new branch if another event is there already. Without `follows`
  /// it goes on its writer's first branch. The branch stays valid as long as the grafter.
  [[nodiscard]] Result<const Branch*> add(Position position, const Envelope& envelope,
                                          const Hash& leaf, const std::optional<Id>& follows);
  /// Stores a note as the checkpoint of the branch as it stands. It checks nothing.
  [[nodiscard]] Result<void> add_checkpoint(const Branch& branch, std::string_view note);

  /// Records where the branches now stand. Call it before the commit.
  [[nodiscard]] Result<void> finish();

 private:
  struct Tip {
    Branch branch;
    /// Of its last event, if that was added here.
    std::optional<Id> last;
  };

  explicit Grafter(Database& db) : db_(&db) {}

  [[nodiscard]] Result<Tip*> tip_after(const Envelope& envelope, const std::optional<Id>& follows);
  [[nodiscard]] Result<Tip*> begin_branch(const PublicKey& writer, Position forks_after);

  Database* db_;
  /// By number.
  std::map<std::int64_t, Tip> tips_;
};

}  // namespace keepstone
