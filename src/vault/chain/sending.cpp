#include "vault/chain/sending.h"

#include <set>

#include "base/settings.h"
#include "log/heads.h"
#include "log/merkle.h"
#include "log/proof.h"
#include "vault/chain/comparison.h"

namespace keepstone {
namespace {

/// Two senders would give their transactions the same number.
Result<FileLock> turn_to_send(const Mind& mind) {
  return FileLock::acquire(mind.files().home / "anchor.running");
}

/// An anchor cannot be taken back, so none is made of leaves that differ from what was signed.
Result<std::vector<Hash>> sound_leaves(Store& store, const PublicKey& writer) {
  std::vector<Hash> leaves = TRY(leaves_of(store.db, writer));
  const auto own_branch = TRY(
      store.db.integer("SELECT min(number) FROM writers WHERE key = ?", {Blob{bytes_of(writer)}}));
  for (const SignedHead& head : TRY(signed_heads(store.db, store.identity.id))) {
    if (head.branch != own_branch) continue;
    const std::int64_t size = std::min<std::int64_t>(head.checkpoint.size, std::ssize(leaves));
    if (head.writer == writer &&
        root_of({leaves.begin(), leaves.begin() + size}) != head.checkpoint.root)
      return fail(Errc::corrupt, "The log is not what was signed. Run `keepstone verify`.");
  }
  return leaves;
}

Result<std::vector<AnchorRecord>> anchors_to_send(Mind& mind, const AnchorSite& site) {
  const Transaction snapshot = TRY(mind.read());
  Store& store = mind.store();
  std::set<LogPrefix> due;
  due.insert_range(TRY(queued_runs(store, site)));
  due.insert_range(TRY(unanchored_logs(store, site)));

  std::vector<AnchorRecord> anchors;
  std::vector<Hash> leaves;
  MerkleFrontier tree;
  for (const auto& [writer, size] : due) {
    if (anchors.empty() || anchors.back().writer != writer) {
      leaves = TRY(sound_leaves(store, writer));
      tree = {};
    }
    while (tree.size() < std::min<std::int64_t>(size, std::ssize(leaves)))
      tree.append(leaves[static_cast<std::size_t>(tree.size())]);
    anchors.push_back({site, writer, {tree.size(), tree.root()}});
  }
  return anchors;
}

Result<void> note_anchors(Mind& mind, std::span<const AnchorRecord> anchors, Task& task) {
  if (anchors.empty()) return {};
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const AnchorRecord& anchor : anchors) TRY(record_anchor(recorder, anchor));
    return {};
  });
}

}  // namespace

std::string no_contract_at(const AnchorSite& site) {
  return fmt("Chain {} does not have Keepstone's contract at {}.", site.chain_id,
             to_0x(bytes_of(site.contract)));
}

Result<AnchorSite> find_or_deploy(Mind& mind, const ChainNode& node,
                                  std::span<const AnchorSite> known, Task& task) {
  const FileLock turn = TRY(turn_to_send(mind));
  const std::int64_t chain_id = TRY(node.chain_id());
  if (chain_id < 1 || chain_id > kLargestChainId)
    return node.fault("gives a chain id that no transaction can be signed for.");
  for (const AnchorSite& site : known) {
    if (site.chain_id != chain_id) continue;
    if (TRY(has_contract(node, site))) return site;
    task.notice(fmt("{} The anchors that were there are lost.", no_contract_at(site)));
  }
  std::vector<AnchorRecord> recorded;
  {
    const Transaction snapshot = TRY(mind.read());
    recorded = TRY(recorded_anchors(mind.store()));
  }
  const ChainAccount account = ChainAccount::of_mind(mind.store().identity.secret);
  TRY(node.await_idle(account));
  // A chain that was reset gives out its addresses again, and the log has anchors at those.
  for (std::size_t tries = 0; tries <= recorded.size(); ++tries) {
    const AnchorSite site = TRY(deploy_contract(node, account, chain_id));
    if (!std::ranges::contains(recorded, site, &AnchorRecord::site)) return site;
  }
  return node.fault("gives each new contract the address of an old one.");
}

Result<std::int64_t> send_anchors(Mind& mind, const ChainNode& node, const AnchorSite& site,
                                  Task& task) {
  const FileLock turn = TRY(turn_to_send(mind));
  if (!TRY(has_contract(node, site))) {
    return fail(Errc::not_found, "{} If the chain was reset, run `keepstone anchor setup URL`.",
                no_contract_at(site));
  }
  const MindIdentity identity = mind.store().identity;
  const ChainAccount account = ChainAccount::of_mind(identity.secret);
  TRY(node.await_idle(account));
  const ChainComparison found = TRY(compare_with_chain(mind, node, site));
  if (!found.problems.empty())
    task.notice("The mind and the chain disagree. `keepstone verify --chain` says where.");
  TRY(note_anchors(mind, found.unrecorded, task));

  std::vector<AnchorRecord> due = TRY(anchors_to_send(mind, site));
  std::int64_t sent = 0;
  for (AnchorRecord& anchor : due) {
    const Hash log = anchored_name(identity.id, anchor.writer);
    // The contract would refuse it. Only a log that was rolled back gets here.
    if (std::ranges::any_of(found.anchors, [&](const ChainAnchor& there) {
          return there.log == log && there.checkpoint.size >= anchor.checkpoint.size;
        }))
      continue;
    task.report({"Anchoring", sent, std::ssize(due)});
    const MinedTransaction mined = TRY(add_anchor(node, site, account, log, anchor.checkpoint));
    anchor.block = mined.block;
    anchor.transaction = to_0x(bytes_of(mined.hash));
    TRY(note_anchors(mind, {&anchor, 1}, task));
    ++sent;
  }
  return sent;
}

}  // namespace keepstone
