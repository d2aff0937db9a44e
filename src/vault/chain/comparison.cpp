#include "vault/chain/comparison.h"

#include <map>
#include <set>

#include "base/text.h"
#include "log/heads.h"
#include "log/merkle.h"
#include "vault/proofs/proving.h"

namespace keepstone {
namespace {

/// An anchor's log, size and root.
using AnchorKey = std::tuple<Hash, std::int64_t, Hash>;

AnchorKey anchor_key(const Hash& log, const Checkpoint& checkpoint) {
  return {log, checkpoint.size, checkpoint.root};
}

std::string block_of(const ChainAnchor& anchor) {
  return fmt("block {} ({})", anchor.block, format_time(anchor.at));
}

Result<std::set<AnchorKey>> recorded_keys(Mind& mind, const AnchorSite& site) {
  const Transaction snapshot = TRY(mind.read());
  std::set<AnchorKey> keys;
  for (const AnchorRecord& record : TRY(recorded_anchors(mind.store()))) {
    const Hash log = anchored_name(mind.store().identity.id, record.writer);
    if (record.site == site) keys.insert(anchor_key(log, record.checkpoint));
  }
  return keys;
}

/// Gives the anchors that fit, and names the first that does not. The contract has them by size.
std::vector<ChainAnchor> those_that_fit(std::span<const ChainAnchor> anchors,
                                        const PublicKey& writer, std::span<const Hash> leaves,
                                        std::vector<std::string>& problems) {
  std::vector<ChainAnchor> fitting;
  MerkleFrontier tree;
  bool has_complained = false;
  for (const ChainAnchor& anchor : anchors) {
    const std::int64_t size = anchor.checkpoint.size;
    while (tree.size() < std::min<std::int64_t>(size, std::ssize(leaves)))
      tree.append(leaves[static_cast<std::size_t>(tree.size())]);
    if (Checkpoint{tree.size(), tree.root()} == anchor.checkpoint) {
      fitting.push_back(anchor);
    } else if (!std::exchange(has_complained, true)) {
      const std::string start = fmt("{} anchored {} of writer {}", block_of(anchor),
                                    counted(size, "event"), brief_key(writer));
      problems.push_back(
          size > tree.size()
              ? fmt("Rollback: {}, and the mind now has {} from it.", start,
                    with_commas(tree.size()))
              : fmt("Rewritten: {}, and the mind holds others in their place.{}", start,
                    fitting.empty() ? ""
                                    : fmt(" The first {} are as anchored.",
                                          with_commas(fitting.back().checkpoint.size))));
    }
  }
  return fitting;
}

}  // namespace

Result<ChainComparison> compare_with_chain(Mind& mind, const ChainNode& node,
                                           const AnchorSite& site) {
  Store& store = mind.store();
  // In this order, an anchor that another process adds meanwhile seems neither lost nor too new.
  const std::set<AnchorKey> recorded = TRY(recorded_keys(mind, site));
  const ChainAccount account = ChainAccount::of_mind(store.identity.secret);
  ChainComparison found{.anchors = TRY(read_anchors(node, site, account.address()))};
  const Transaction snapshot = TRY(mind.read());

  std::map<Hash, std::vector<ChainAnchor>> by_log;
  std::set<AnchorKey> lost = recorded;
  for (const ChainAnchor& anchor : found.anchors) {
    by_log[anchor.log].push_back(anchor);
    lost.erase(anchor_key(anchor.log, anchor.checkpoint));
  }
  for (const PublicKey& writer : TRY(writers_of(store))) {
    const auto own = by_log.extract(anchored_name(store.identity.id, writer));
    if (!own) continue;
    const std::vector<ChainAnchor> fitting =
        those_that_fit(own.mapped(), writer, TRY(leaves_of(store.db, writer)), found.problems);
    if (!fitting.empty()) found.events_covered += fitting.back().checkpoint.size;
    for (const ChainAnchor& anchor : fitting) {
      if (!recorded.contains(anchor_key(anchor.log, anchor.checkpoint)))
        found.unrecorded.push_back({site, writer, anchor.checkpoint, anchor.block});
    }
  }
  for (const auto& [log, anchors] : by_log) {
    found.problems.push_back(
        fmt("Missing: {} anchored {} of a writer that the mind does not have. It was rolled back "
            "or rewritten, or another copy of it anchors too.",
            block_of(anchors.back()), counted(anchors.back().checkpoint.size, "event")));
  }
  if (!lost.empty()) {
    found.problems.push_back(
        fmt("The chain lacks {} that the mind has recorded. The chain was reset or rewritten, or "
            "this node is behind.",
            counted(std::ssize(lost), "anchor")));
  }
  return found;
}

}  // namespace keepstone
