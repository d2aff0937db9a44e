#include "log/event.h"

#include "log/checkpoint.h"
#include "log/merkle.h"
#include "support/properties.h"

namespace keepstone {
namespace {

using rc::gen::arbitrary;

Fields any_fields() {
  const auto entries = *arbitrary<std::map<std::string, std::string>>();
  return {entries.begin(), entries.end()};
}

Envelope any_envelope() {
  Envelope envelope{.id = {*arbitrary<Bytes<16>>()},
                    .writer = *arbitrary<PublicKey>(),
                    .seq = *rc::gen::nonNegative<std::int64_t>(),
                    .clock = *rc::gen::nonNegative<std::int64_t>(),
                    .type = *arbitrary<std::string>(),
                    .recorded_at = *arbitrary<Time>(),
                    .flags = *arbitrary<std::uint64_t>(),
                    .extensions = any_fields(),
                    .origin = *arbitrary<Origin>(),
                    .commitment = *arbitrary<Hash>()};
  for (const std::uint32_t type : *rc::gen::resize(5, arbitrary<std::vector<std::uint32_t>>())) {
    envelope.refs.push_back({static_cast<RefType>(type), {*arbitrary<Bytes<16>>()}});
  }
  return envelope;
}

Body any_body() {
  return {.agent_id = *arbitrary<std::string>(),
          .occurred_at = *arbitrary<bool>() ? std::optional(*arbitrary<Time>()) : std::nullopt,
          .actors = *arbitrary<std::vector<std::string>>(),
          .project = *arbitrary<std::string>(),
          .privacy = static_cast<Privacy>(*rc::gen::inRange(0, 4)),
          .confidence = *rc::gen::inRange<std::uint16_t>(0, 1001),
          .content = any_fields()};
}

PROPERTY(Event, BothPartsReadBackAsWritten) {
  const Envelope envelope = any_envelope();
  const Body body = any_body();
  RC_ASSERT((decode_envelope(encode(envelope)) == envelope));
  RC_ASSERT((decode_body(encode(body)) == body));
}

PROPERTY(Event, OnlyTheCanonicalFormIsAccepted) {
  const bool is_body = *arbitrary<bool>();
  std::string bytes = is_body ? encode(any_body()) : encode(any_envelope());
  bytes[*rc::gen::inRange<std::size_t>(0, bytes.size())] = *arbitrary<char>();
  const auto again = [](const auto& part) { return encode(part); };
  const auto rewritten =
      is_body ? decode_body(bytes).transform(again) : decode_envelope(bytes).transform(again);
  RC_ASSERT(rewritten.value_or(bytes) == bytes);
}

/// RFC 6962, section 2.1, as written.
Hash tree_hash(std::span<const Hash> leaves) {  // NOLINT(misc-no-recursion)
  if (leaves.empty()) return sha256({});
  if (leaves.size() == 1) return leaves.front();
  const std::size_t split = std::bit_floor(leaves.size() - 1);
  return sha256({"\x01", bytes_of(tree_hash(leaves.first(split))),
                 bytes_of(tree_hash(leaves.subspan(split)))});
}

TEST(Merkle, TheFrontierAgreesWithTheDefinitionAtEverySize) {
  MerkleFrontier frontier;
  std::vector<Hash> leaves;
  for (int size = 0; size <= 130; ++size) {
    ASSERT_EQ(frontier.root(), tree_hash(leaves)) << size;
    frontier = must(MerkleFrontier::load(size, frontier.save()));
    leaves.push_back(leaf_hash(std::to_string(size)));
    frontier.append(leaves.back());
  }
  EXPECT_EQ(to_hex(bytes_of(leaf_hash(""))),
            "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d");
  EXPECT_FALSE(MerkleFrontier::load(4, frontier.save()));
}

TEST(Checkpoint, OpensOnlyUnchangedAndForItsOwnMindAndWriter) {
  const Effects effects = seeded_effects();
  const SigningKey key(effects.random<32>());
  const SigningKey other(effects.random<32>());
  const Id mind = Id::generate(effects);
  const Checkpoint checkpoint{42, effects.random<32>()};
  const std::string note = sign_checkpoint(checkpoint, mind, key);

  EXPECT_EQ(open_checkpoint(note, mind, key.public_key()), checkpoint);
  EXPECT_EQ(open_checkpoint(note + "\u2014 witness.example AAAA\n", mind, key.public_key()),
            checkpoint);
  EXPECT_FALSE(open_checkpoint(note, mind, other.public_key()));
  EXPECT_FALSE(open_checkpoint(note, Id::generate(effects), key.public_key()));
  for (std::size_t at = 0; at < note.size(); ++at) {
    std::string changed = note;
    changed[at] ^= 1;
    EXPECT_FALSE(open_checkpoint(changed, mind, key.public_key())) << at;
  }
}

}  // namespace
}  // namespace keepstone
