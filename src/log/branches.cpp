#include "log/branches.h"

#include <ranges>

namespace keepstone {
namespace {

std::unexpected<Error> damaged_writer() {
  return fail(Errc::corrupt, "A writer's record is damaged. Run `keepstone verify`.");
}

/// The first `size` leaves of a branch.
Result<std::vector<Hash>> first_leaves(Database& db, std::int64_t number, std::int64_t size) {
  std::vector<Hash> leaves;
  while (number != 0) {
    Rows rows = TRY(db.query(
        "SELECT hash FROM leaves WHERE writer = ? AND seq < ? ORDER BY seq DESC", {number, size}));
    while (TRY(rows.next())) leaves.push_back(to_fixed<32>(rows.bytes(0)).value_or(Hash{}));
    Rows fork =
        TRY(db.query("SELECT l.writer, l.seq FROM writers w JOIN leaves l ON position = forks_after"
                     " WHERE number = ?1 AND l.writer < ?1",
                     {number}));
    number = TRY(fork.next()) ? fork.integer(0) : 0;
    if (number != 0) size = std::min(size, fork.integer(1) + 1);
  }
  std::ranges::reverse(leaves);
  return leaves;
}

MerkleFrontier frontier_of(const std::vector<Hash>& leaves) {
  MerkleFrontier tree;
  for (const Hash& leaf : leaves) tree.append(leaf);
  return tree;
}

}  // namespace

Result<std::vector<Branch>> branches_of(Database& db) {
  Rows rows = TRY(
      db.query("SELECT number, key, size, frontier, clock, forks_after FROM writers ORDER BY 1"));
  std::vector<Branch> branches;
  while (TRY(rows.next())) {
    const auto writer = to_fixed<32>(rows.bytes(1));
    auto tree = MerkleFrontier::load(rows.integer(2), rows.bytes(3));
    if (!writer || !tree) return damaged_writer();
    branches.push_back(
        {rows.integer(0), *writer, std::move(*tree), rows.integer(4), rows.integer(5)});
  }
  return branches;
}

Result<std::vector<Hash>> leaves_of_branch(Database& db, std::int64_t number) {
  return first_leaves(db, number, INT64_MAX);
}

Result<MerkleFrontier> tree_up_to(Database& db, Position position) {
  Rows leaf = TRY(db.query("SELECT writer, seq FROM leaves WHERE position = ?", {position}));
  if (!TRY(leaf.next())) return MerkleFrontier();
  return frontier_of(TRY(first_leaves(db, leaf.integer(0), leaf.integer(1) + 1)));
}

Result<bool> passes_through(Database& db, const Id& mind, const Branch& branch,
                            const Checkpoint& checkpoint) {
  if (checkpoint.size >= branch.tree.size())
    return checkpoint == Checkpoint{branch.tree.size(), branch.tree.root()};
  if (const auto note = TRY(db.bytes("SELECT note FROM checkpoints WHERE writer = ? AND size = ?",
                                     {branch.number, checkpoint.size})))
    return open_checkpoint(*note, mind, branch.writer) == checkpoint;
  return frontier_of(TRY(first_leaves(db, branch.number, checkpoint.size))).root() ==
         checkpoint.root;
}

Result<std::optional<Id>> predecessor_of(Database& db, Position position) {
  return TRY(db.bytes("SELECT coalesce((SELECT id FROM leaves WHERE writer = l.writer AND seq = "
                      "l.seq - 1),"
                      " (SELECT f.id FROM writers JOIN leaves f ON f.position = forks_after"
                      " WHERE number = l.writer)) FROM leaves l WHERE position = ?",
                      {position}))
      .and_then(Id::parse);
}

Result<std::vector<Position>> added_by_others(Database& db, const PublicKey& own) {
  return db.integers(
      "SELECT position FROM leaves JOIN writers ON number = writer WHERE key != ?1 AND position >"
      " (SELECT min(position) FROM leaves JOIN writers ON number = writer WHERE key = ?1)"
      " ORDER BY position",
      {Blob{bytes_of(own)}});
}

Result<Grafter> Grafter::open(Database& db) {
  Grafter grafter(db);
  for (Branch& branch : TRY(branches_of(db))) {
    Tip& tip = grafter.tips_[branch.number];
    tip.branch = std::move(branch);
  }
  return grafter;
}

Result<Grafter::Tip*> Grafter::begin_branch(const PublicKey& writer, Position forks_after) {
  TRY(db_->run("INSERT INTO writers VALUES (NULL, ?, 0, 0, x'', ?)",
               {Blob{bytes_of(writer)}, forks_after}));
  const std::int64_t number = db_->last_row_id();
  MerkleFrontier shared = TRY(tree_up_to(*db_, forks_after));
  return &(tips_[number] = {{number, writer, std::move(shared), 0, forks_after}});
}

Result<Grafter::Tip*> Grafter::tip_after(const Envelope& envelope,
                                         const std::optional<Id>& follows) {
  for (Tip& tip : std::views::values(tips_)) {
    if (tip.branch.writer == envelope.writer && (!follows || tip.last == follows)) return &tip;
  }
  if (!follows) return begin_branch(envelope.writer, 0);
  Rows leaf = TRY(db_->query(
      "SELECT position, writer, seq FROM envelopes e JOIN leaves USING (position) WHERE e.id = ?",
      {follows->text()}));
  const auto tip = TRY(leaf.next()) ? tips_.find(leaf.integer(1)) : tips_.end();
  if (tip == tips_.end() || tip->second.branch.writer != envelope.writer)
    return fail(Errc::corrupt, "The event before {} is missing.", envelope.id.text());
  if (tip->second.branch.tree.size() == leaf.integer(2) + 1) return &tip->second;
  return begin_branch(envelope.writer, leaf.integer(0));
}

Result<const Branch*> Grafter::add(Position position, const Envelope& envelope, const Hash& leaf,
                                   const std::optional<Id>& follows) {
  Tip& tip = *TRY(tip_after(envelope, follows));
  tip.last = envelope.id;
  tip.branch.clock = envelope.clock;
  tip.branch.tree.append(leaf);
  TRY(db_->run(
      "INSERT INTO leaves VALUES (?, ?, ?, ?, ?)",
      {position, tip.branch.number, envelope.seq, envelope.id.text(), Blob{bytes_of(leaf)}}));
  return &tip.branch;
}

Result<void> Grafter::add_checkpoint(const Branch& branch, std::string_view note) {
  return db_->run("INSERT INTO checkpoints VALUES (?, ?, ?)",
                  {branch.number, branch.tree.size(), note});
}

Result<void> Grafter::finish() {
  for (const auto& [branch, last] : std::views::values(tips_)) {
    if (!last) continue;
    TRY(db_->run("UPDATE writers SET size = ?, clock = ?, frontier = ? WHERE number = ?",
                 {branch.tree.size(), branch.clock, Blob{branch.tree.save()}, branch.number}));
  }
  return {};
}

}  // namespace keepstone
