#include "api/anchoring.h"
#include "api/proof_json.h"
#include "api/receipts.h"
#include "api/repairing.h"
#include "api/sync/peer_book.h"
#include "api/table.h"
#include "base/text.h"
#include "log/branches.h"
#include "log/writer.h"
#include "memory/verification.h"
#include "vault/proofs/proving.h"

namespace keepstone {
namespace {

/// With an error that gives `advice`, if there are problems.
Json verdict_reply(const Verification& verdict, std::string_view advice) {
  Json reply = {
      {"ok", verdict.problems.empty()}, {"events", verdict.events}, {"problems", verdict.problems}};
  if (!verdict.problems.empty()) reply.update(to_json(Error{Errc::corrupt, std::string(advice)}));
  return reply;
}

/// Anybody can sign with a key of their own, so the log alone cannot tell such events from a
/// peer's. What this home keeps outside the mind can.
Result<void> mention_strangers(Mind& mind, Task& task) {
  const Id& id = mind.store().identity.id;
  const auto own = RecordedWriter::load(mind.files(), id);
  if (!own || PeerBook::load(mind.files()).mind == id) return {};
  const Transaction snapshot = TRY(mind.read());
  const std::vector<Position> added = TRY(added_by_others(mind.store().db, own->key.public_key()));
  if (added.empty()) return {};
  task.notice(
      fmt("This mind does not sync, yet another key has added {} since this home first wrote to "
          "it, from event {}. Unless you wrote to a copy elsewhere and brought it back, somebody "
          "else did.",
          counted(std::ssize(added), "event"),
          TRY(mind.store().log.read_envelope(added.front())).id.text()));
  return {};
}

Result<Verification> examine_mind(Call& call) {
  Session& session = call.session;
  // A key with no mind beside it means that one was here.
  if (!Mind::exists(session.files()) && !path_exists(session.files().key())) {
    call.task.notice(session.no_mind_yet());
    return Verification();
  }
  Verification verdict = TRY(verify_mind(session.files(), call.home.effects(), call.task));
  // Opening resumes an erasure that a crash cut short.
  if (verdict.problems.empty())
    TRY(mention_strangers(*TRY(session.existing_mind(call.task)), call.task));
  return verdict;
}

void examine_audit(Call& call) {
  const auto broken = call.home.audit().first_break();
  if (!broken) call.task.notice(broken.error().message);
  if (broken && *broken)
    call.task.notice(fmt("The log of agents' calls was altered, at or before entry {}.", **broken));
}

/// Compares a log that is whole in itself with what was kept of it elsewhere.
Result<Json> compare_with_witnesses(Call& call, Verification verdict,
                                    std::span<const SavedCheckpoint> saved) {
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  Json found = Json::object();
  if (!saved.empty()) {
    const Transaction snapshot = TRY(mind.read());
    verdict.problems = TRY(departures_from(mind.store(), saved));
    std::int64_t events = 0;
    for (const SavedCheckpoint& each : saved) events += each.checkpoint.size;
    found["checkpoint"] = {{"events", events}};
  }
  if (call.request.flag("chain")) {
    found["chain"] =
        TRY(check_against_chain(call, mind, verdict.problems).transform_error([](Error cause) {
          cause.message += " The mind is whole in itself, but was not compared with the chain.";
          return cause;
        }));
  }
  Json reply = verdict_reply(
      verdict,
      "The mind is whole in itself, but it could not be shown to be the one that was witnessed. If "
      "events are missing, look for a newer backup, and put it back with `keepstone restore`.");
  reply["checked"] = "history";
  reply.update(found);
  return reply;
}

Result<std::vector<SavedCheckpoint>> given_checkpoints(const Request& request) {
  if (!request.has("checkpoint")) return {};
  return TRY(read_proof_file(absolute_path(request.text("checkpoint")))).heads;
}

Result<Json> verify_whole_mind(Call& call) {
  const bool may_repair = call.request.flag("repair");
  if (may_repair && !(call.caller.is_owner() && call.caller.is_local))
    return fail(Errc::forbidden, "Only the owner may repair a mind, on the command line.");
  const std::vector<SavedCheckpoint> saved = TRY(given_checkpoints(call.request));
  if (call.request.flag("chain")) TRY(site_in_use(call.home.settings()));
  Verification verdict = TRY(examine_mind(call));
  std::vector<std::string> repaired;
  if (may_repair && !verdict.problems.empty()) {
    call.session.release(call.task);
    repaired = TRY(repair_from_backups(call));
    verdict = TRY(examine_mind(call));
  }
  if (call.caller.is_owner()) examine_audit(call);
  Json reply = verdict_reply(
      verdict, fmt("The mind is not as it was written{}. To give up one damaged item instead, run "
                   "`keepstone forget ID`.",
                   may_repair ? ", and the backups could not mend it all. Keep a copy of its "
                                "files, then put back an older one with `keepstone restore`"
                              : ". `keepstone verify --repair` mends it from a backup"));
  if (verdict.problems.empty() && (!saved.empty() || call.request.flag("chain")))
    reply = TRY(compare_with_witnesses(call, verdict, saved));
  if (may_repair) reply["repaired"] = repaired;
  return reply;
}

Result<ProofExpectations> expectations_in(const Request& request) {
  ProofExpectations expected{.mind = Id::parse(request.text("mind_id")),
                             .checkpoints = TRY(given_checkpoints(request))};
  if (request.has("mind_id") && !expected.mind)
    return fail(Errc::usage, "--mind-id must be all 26 characters, as `prove` prints them.");
  for (const std::string& typed : request.texts("signer")) {
    const auto key = from_hex(trim(typed)).and_then(to_fixed<32>);
    if (!key) return fail(Errc::usage, "--signer must be all 64 digits, as `prove` prints them.");
    expected.signers.push_back(*key);
  }
  return expected;
}

Result<Json> verify_proof_file(Call& call) {
  const ProofExpectations expected = TRY(expectations_in(call.request));
  const Result<ProofFile> file = read_proof_file(absolute_path(call.request.text("proof")));
  if (!file && file.error().code != Errc::corrupt) return std::unexpected(file.error());
  const CheckedProof checked =
      file ? check_proof(*file, expected) : CheckedProof{.problems = {file.error().message}};
  Json reply = verdict_reply({checked.envelope ? 1 : 0, checked.problems},
                             "Do not rely on this proof. Ask its sender for another.");
  reply["checked"] = "proof";
  if (!checked.problems.empty()) return reply;
  reply["proof"] = to_json(*file, checked);
  reply["proof"]["signers_expected"] = checked.strangers.empty();
  if (checked.strangers.size() == file->heads.size()) {
    call.task.notice(
        "Anybody can make a key, and sign under any mind's id. Compare the signer with one that "
        "you know, or give it as --signer KEY or --checkpoint FILE.");
  } else {
    for (const PublicKey& stranger : checked.strangers)
      call.task.notice(
          fmt("Writer {} is new since your checkpoint, as after a restore. The proof "
              "cannot show that the key is the same owner's.",
              brief_key(stranger)));
  }
  return reply;
}

Result<Json> verify_receipt(Call& call) {
  Json reply = verdict_reply(
      {.problems = TRY(check_receipt(call, absolute_path(call.request.text("receipt"))))},
      "Do not rely on this receipt. Ask for the file as it was written.");
  reply["checked"] = "receipt";
  return reply;
}

Result<Json> verify(Call& call) {
  const Request& request = call.request;
  const bool is_proof = request.has("proof");
  if (!is_proof && (request.has("signer") || request.has("mind_id")))
    return fail(Errc::usage, "--signer and --mind-id go with --proof.");
  const bool is_about_mind =
      request.flag("repair") || request.flag("chain") || (!is_proof && request.has("checkpoint"));
  if (std::ranges::count(std::array{is_proof, request.has("receipt"), is_about_mind}, true) > 1)
    return fail(Errc::usage, "Check one thing at a time: a proof, a receipt or the mind.");
  if (is_proof) return verify_proof_file(call);
  return request.has("receipt") ? verify_receipt(call) : verify_whole_mind(call);
}

}  // namespace

Operation verify_operation() {
  return {
      .name = "verify",
      .summary = "Check that nothing was changed, lost or reordered",
      .details =
          "Checks every event against its hashes and the signed checkpoints, and names each that "
          "fails. Exits with 1 unless all is well.",
      .examples = {{"verify", ""},
                   {"verify --repair", "Mend any damage from a backup"},
                   {"verify --checkpoint march.checkpoint", "Also look for a rollback or a fork"},
                   {"verify --chain", "The same, against the anchors on the chain"},
                   {"verify --proof lease.tlog-proof", "Check a file from `prove`, with no mind"}},
      .parameters = {{"repair", Type::flag, "", "Mend damage from a registered backup"},
                     {"chain", Type::flag, "", "Hold the mind to its anchors, read from the chain"},
                     {.name = "checkpoint",
                      .placeholder = "FILE",
                      .about = "An earlier file from `prove`, to hold the mind or the proof to",
                      .is_local_only = true},
                     {.name = "proof",
                      .placeholder = "FILE",
                      .about = "Check a file from `prove` instead; needs no mind",
                      .is_local_only = true},
                     {"signer", Type::texts, "KEY", "Accept a proof only from these keys"},
                     {"mind_id", Type::text, "ID", "Accept a proof only of this mind"},
                     {.name = "receipt",
                      .placeholder = "FILE",
                      .about = "Check an erasure's receipt instead; needs no mind",
                      .is_local_only = true}},
      .outputs = {{"ok", kBoolean}, {"events", kNumber}, {"problems", kArray}},
      .permission = Permission::admin,
      .handler = verify};
}

}  // namespace keepstone
