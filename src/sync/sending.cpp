#include "sync/sending.h"

#include "log/branches.h"
#include "sync/withholding.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

/// What is still to be sent of one branch.
struct Lack {
  PublicKey writer{};
  std::int64_t from_seq = 0;
  /// The `seq` and id of the last that the batch has.
  std::int64_t seq = -1;
  std::optional<Id> last;
  bool is_unsigned = false;
};

class Packer {
 public:
  Packer(Store& store, const Device& receiver) : store_(store), receiver_(receiver) {}

  Result<Batch> pack(const Heads& shared, Position after, std::size_t batch_bytes) && {
    const Position first = TRY(find_lacks(shared, after));
    const std::map<Position, Head> witnesses = TRY(witnessed_heads(store_));
    std::size_t signed_entries = 0;
    std::int64_t left = 0;
    Rows leaves = TRY(store_.db.query(
        "SELECT position, writer, seq, id FROM leaves WHERE position >= ? ORDER BY 1", {first}));
    while (TRY(leaves.next())) {
      const Position position = leaves.integer(0);
      Lack& lack = lacks_[leaves.integer(1)];
      if (leaves.integer(2) >= lack.from_seq) TRY(add(leaves, lack));
      if (const auto witness = witnesses.find(position); witness != witnesses.end())
        take_word_for(witness->second);
      if (unsigned_branches_ > 0) continue;
      signed_entries = batch_.entries.size();
      batch_.last = position;
      if (bytes_ < batch_bytes) continue;
      left = TRY(count_left());
      break;
    }
    batch_.entries.resize(signed_entries);
    batch_.left = left;
    return std::move(batch_);
  }

 private:
  /// Gives the position of the first event to send.
  Result<Position> find_lacks(const Heads& shared, Position after) {
    Position first = INT64_MAX;
    for (const Branch& branch : TRY(branches_of(store_.db))) {
      Lack& lack = lacks_[branch.number] = {branch.writer};
      for (const auto& [writer, at] : shared) {
        if (writer == branch.writer && at.size > lack.from_seq &&
            TRY(passes_through(store_.db, store_.identity.id, branch, at)))
          lack.from_seq = at.size;
      }
      const auto next = TRY(store_.db.integer(
          "SELECT position FROM leaves WHERE writer = ? AND seq >= ? ORDER BY seq",
          {branch.number, lack.from_seq}));
      first = std::min(first, next.value_or(INT64_MAX));
    }
    return std::max(first, after + 1);
  }

  Result<void> add(const Rows& leaf, Lack& lack) {
    const Position position = leaf.integer(0);
    Rows row =
        TRY(store_.db.query("SELECT e.bytes, salt, b.bytes, (SELECT note FROM checkpoints WHERE "
                            "writer = ? AND size = ?)"
                            " FROM envelopes e JOIN bodies b USING (position) WHERE position = ?",
                            {leaf.integer(1), leaf.integer(2) + 1, position}));
    if (!TRY(row.next())) return fail(Errc::corrupt, "An event is lost. Run `keepstone verify`.");
    Entry& entry = batch_.entries.emplace_back();
    entry.envelope = row.bytes(0);
    entry.follows = lack.last ? lack.last : TRY(predecessor_of(store_.db, position));
    entry.checkpoint = row.bytes(3);
    if (!row.is_null(1) && TRY(may_hold(store_, receiver_, position))) {
      entry.salt = row.bytes(1);
      entry.body = row.bytes(2);
    }
    bytes_ += entry.envelope.size() + entry.body.size();
    lack.seq = leaf.integer(2);
    lack.last = Id::parse(leaf.bytes(3));
    mark(lack, entry.checkpoint.empty());
    return {};
  }

  void take_word_for(const Head& head) {
    for (auto& [number, lack] : lacks_) {
      if (lack.writer == head.writer && lack.seq + 1 == head.at.size) mark(lack, false);
    }
  }

  void mark(Lack& lack, bool is_unsigned) {
    if (std::exchange(lack.is_unsigned, is_unsigned) != is_unsigned)
      unsigned_branches_ += is_unsigned ? 1 : -1;
  }

  Result<std::int64_t> count_left() {
    std::int64_t left = 0;
    for (const Branch& branch : TRY(branches_of(store_.db))) {
      const Lack& lack = lacks_[branch.number];
      const auto next = TRY(store_.db.integer(
          "SELECT seq FROM leaves WHERE writer = ? AND seq >= ? AND position > ? ORDER BY seq",
          {branch.number, std::max(lack.from_seq, lack.seq + 1), batch_.last}));
      left += branch.tree.size() - next.value_or(branch.tree.size());
    }
    return left;
  }

  Store& store_;
  const Device& receiver_;
  /// By the branch's number.
  std::map<std::int64_t, Lack> lacks_;
  std::int64_t unsigned_branches_ = 0;
  Batch batch_;
  std::size_t bytes_ = 0;
};

}  // namespace

Result<Heads> heads_of(Store& store) {
  Heads heads;
  for (const Branch& branch : TRY(branches_of(store.db)))
    heads.push_back({branch.writer, {branch.tree.size(), branch.tree.root()}});
  std::ranges::sort(heads, {},
                    [](const Head& head) { return std::tie(head.writer, head.at.root); });
  return heads;
}

Result<Heads> shared_heads(Store& store, const Heads& theirs) {
  Heads shared = TRY(heads_of(store));
  for (const Branch& branch : TRY(branches_of(store.db))) {
    for (const Head& head : theirs) {
      if (head.writer == branch.writer && !std::ranges::contains(shared, head) &&
          TRY(passes_through(store.db, store.identity.id, branch, head.at)))
        shared.push_back(head);
    }
  }
  return shared;
}

Result<Batch> next_batch(Store& store, const Heads& shared, Position after, const Device& receiver,
                         std::size_t batch_bytes) {
  return Packer(store, receiver).pack(shared, after, batch_bytes);
}

}  // namespace keepstone
