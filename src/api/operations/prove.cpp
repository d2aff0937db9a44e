#include "api/filters.h"
#include "api/new_file.h"
#include "api/proof_json.h"
#include "api/table.h"
#include "vault/proofs/proving.h"

namespace keepstone {
namespace {

struct MadeProof {
  std::string text;
  /// The file's name, unless one is given.
  std::string name;
};

Result<std::optional<Id>> erasure_that_names(Store& store, const Id& id) {
  for (const Position position :
       TRY(store.db.integers("SELECT position FROM envelopes WHERE type = ?", {kErasureEvent}))) {
    const Envelope erasure = TRY(store.log.read_envelope(position));
    if (std::ranges::contains(erasure.refs, Ref{RefType::erases, id})) return erasure.id;
  }
  return std::nullopt;
}

/// What a crash left unsigned is signed now, if its writer's key is here.
Result<void> sign_if_owed(Call& call, Mind& mind) {
  Store& store = mind.store();
  {
    const Transaction snapshot = TRY(mind.read());
    const Position position = TRY(Items(store, call.scope).resolve(call.request.text("id")));
    if (TRY(is_signed(store, TRY(store.log.read_envelope(position))))) return {};
  }
  TRY(mind.signing_key(call.task));
  return {};
}

Result<MadeProof> prove_item(Call& call, Mind& mind) {
  TRY(sign_if_owed(call, mind));
  Store& store = mind.store();
  const Transaction snapshot = TRY(mind.read());
  const Items items(store, call.scope);
  const Position position = TRY(items.resolve(call.request.text("id")));
  const Id id = TRY(store.log.read_envelope(position)).id;
  const bool with_content = call.request.flag("content");
  // Only an item's body may leave: the first event's holds the mind's secret.
  if (const auto item = with_content ? items.get(id.text()) : Result<Item>(); !item) {
    return fail(item.error().code, "{} Without --content it can still be proved.",
                item.error().message);
  }
  const auto erasure =
      TRY(store.log.has_body(position)) ? std::nullopt : TRY(erasure_that_names(store, id));
  if (erasure) {
    call.task.notice(
        fmt("It was forgotten, so this shows only that it was once stored. `keepstone prove {}` "
            "proves that its erasure was recorded.",
            erasure->brief()));
  }
  return MadeProof{proof_text(TRY(prove_event(store, position, with_content))),
                   id.brief() + ".tlog-proof"};
}

Result<MadeProof> prove_whole_log(Call& call, Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  const std::string name = fmt("{}-{}", mind.files().name, TRY(mind.store().log.last()));
  if (call.request.flag("checkpoint"))
    return MadeProof{proof_text(TRY(present_checkpoints(mind.store()))), name + ".checkpoint"};
  const ProofFile saved = TRY(read_proof_file(absolute_path(call.request.text("since"))));
  return MadeProof{proof_text(TRY(prove_growth(mind.store(), saved.heads))), name + ".consistency"};
}

/// An earlier proof may be somebody's only evidence, so none is written over.
Result<void> write_proof(const Path& path, const std::string& text) {
  if (std::ssize(text) > kLargestProofFile) {
    return fail(Errc::too_large, "A proof may be up to {}. Leave out --content.",
                format_size(kLargestProofFile));
  }
  if (path_exists(path)) {
    if (size_on_disk(path) == std::ssize(text) && read_file(path) == text) return {};
    return fail(Errc::invalid_input, "{} exists. Name a new file with --out.", path.string());
  }
  return write_new_file(path, text);
}

Result<Json> run_prove(Call& call) {
  const Request& request = call.request;
  const std::array asked = {request.has("id"), request.flag("checkpoint"), request.has("since")};
  if (std::ranges::count(asked, true) != 1)
    return fail(Errc::usage, "Use `prove ID`, `prove --checkpoint` or `prove --since FILE`.");
  if (request.flag("content") && !request.has("id"))
    return fail(Errc::usage, "--content goes with an ID.");
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const MadeProof made =
      TRY(request.has("id") ? prove_item(call, mind) : prove_whole_log(call, mind));

  // The reply says what a verifier will see.
  const ProofFile file = TRY(parse_proof(made.text));
  Json reply = to_json(file, check_proof(file, {}));
  const Path path = absolute_path(request.has("out") ? request.text("out") : made.name);
  TRY(write_proof(path, made.text));
  reply["path"] = path.string();
  if (request.flag("content")) {
    call.task.notice(
        "The file holds the whole item, with its speaker, project and source's path. Forgetting "
        "the item will not remove it from there.");
  }
  return reply;
}

}  // namespace

Operation prove_operation() {
  return {
      .name = "prove",
      .summary = "Write a proof that others can check without the mind",
      .details =
          "With an ID it proves that the item is in the signed log, even if it has been forgotten "
          "since. A checkpoint that is kept elsewhere later shows a rollback or a rewritten "
          "history. `keepstone verify --proof FILE` checks any of these files.",
      .examples = {{"prove 7Q3M9XKD2B", "That it was stored, and not what it says"},
                   {"prove 7Q3M9XKD2B --content --out lease.tlog-proof", "What it says, too"},
                   {"prove --checkpoint --out march.checkpoint", "The state of the whole log"},
                   {"prove --since march.checkpoint", "That the log has only grown since"}},
      .parameters = {{"id", Type::text, "ID", "An item, or any other event", Place::argument},
                     {"content", Type::flag, "", "Put the item itself into the proof"},
                     {"checkpoint", Type::flag, "", "Save the present signed checkpoints"},
                     {"since", Type::text, "FILE", "Prove growth since an earlier file of these"},
                     {"out", Type::text, "FILE", "Where to write it; by default, in this folder"},
                     kRestricted},
      .outputs = {{"path", kString}, {"sort", kString}, {"mind_id", kString}, {"signers", kArray}},
      .permission = Permission::owner,
      .is_local_only = true,
      .handler = run_prove};
}

}  // namespace keepstone
