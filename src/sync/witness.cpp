#include "sync/witness.h"

#include <ranges>

#include "base/text.h"
#include "log/branches.h"

namespace keepstone {
namespace {

Result<Heads> unsigned_tails(Store& store, const PublicKey& own) {
  Heads tails;
  for (const Branch& branch : TRY(branches_of(store.db))) {
    const Head head{branch.writer, {branch.tree.size(), branch.tree.root()}};
    if (branch.writer != own &&
        !TRY(store.db.integer("SELECT 1 FROM checkpoints WHERE writer = ? AND size = ?",
                              {branch.number, head.at.size})) &&
        !std::ranges::contains(std::views::values(TRY(witnessed_heads(store))), head))
      tails.push_back(head);
  }
  return tails;
}

}  // namespace

std::optional<Head> witnessed_by(const Envelope& envelope) {
  if (envelope.type != kWitnessEvent) return std::nullopt;
  Fields fields = envelope.extensions;
  return Head{from_hex(fields["writer"]).and_then(to_fixed<32>).value_or(PublicKey{}),
              {parse_integer(fields["size"]).value_or(0),
               from_hex(fields["root"]).and_then(to_fixed<32>).value_or(Hash{})}};
}

Result<std::map<Position, Head>> witnessed_heads(Store& store) {
  std::map<Position, Head> heads;
  for (const Position position : TRY(store.log.positions_of(kWitnessEvent))) {
    if (const auto head = witnessed_by(TRY(store.log.read_envelope(position))))
      heads[position] = *head;
  }
  return heads;
}

Result<SigningKey> sign_for_everything(Mind& mind, Task& task) {
  SigningKey key = TRY(mind.signing_key(task));
  Heads tails;
  {
    const Transaction snapshot = TRY(mind.read());
    tails = TRY(unsigned_tails(mind.store(), key.public_key()));
  }
  if (tails.empty()) return key;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const auto& [writer, at] : tails) {
      TRY(recorder.record({.type = kWitnessEvent,
                           .flags = kMustUnderstand,
                           .extensions = {{"writer", to_hex(bytes_of(writer))},
                                          {"size", std::to_string(at.size)},
                                          {"root", to_hex(bytes_of(at.root))}}}));
    }
    return {};
  }));
  return key;
}

}  // namespace keepstone
