#include "sync/channel.h"

#include "support/properties.h"

namespace keepstone {
namespace {

std::pair<Channel, Channel> both_ends(std::string_view code, std::string_view their_code,
                                      std::string_view their_purpose = "test") {
  Handshake dialler(ChannelEnd::dialler, "test", code, Effects::real());
  Handshake listener(ChannelEnd::listener, their_purpose, their_code, Effects::real());
  const std::string greeting = dialler.greeting();
  const Channel near = must(std::move(dialler).finish(listener.greeting()));
  return {near, must(std::move(listener).finish(greeting))};
}

PROPERTY(Channel, OpensJustWhatWasSealedAndOnlyOnce) {
  auto [near, far] = both_ends("", "");
  const auto text = *awkward_text();
  const std::string sealed = near.seal(text);
  RC_ASSERT(text.size() < 8UZ || !sealed.contains(text));
  std::string changed = sealed;
  changed[*rc::gen::inRange<std::size_t>(0, changed.size())] ^= 1;
  RC_ASSERT(!far.open(changed) && !near.open(sealed));
  RC_ASSERT(far.open(sealed) == text);
  RC_ASSERT(!far.open(sealed));
}

TEST(Channel, NeedsTheSameCodeAndPurposeAtBothEnds) {
  const auto agree = [](std::pair<Channel, Channel> ends) {
    return ends.second.open(ends.first.seal("hello")).has_value();
  };
  EXPECT_TRUE(agree(both_ends("7Q3M9XKD2B", "7Q3M9XKD2B")));
  EXPECT_FALSE(agree(both_ends("7Q3M9XKD2B", "7Q3M9XKD2C")));
  EXPECT_FALSE(agree(both_ends("", "", "other")));
}

TEST(Channel, AProofHoldsForOneKeyOneEndAndOneHandshake) {
  const SigningKey key(Secret{1});
  const auto [near, far] = both_ends("", "");
  const Signature proof = near.prove(key);
  EXPECT_TRUE(far.is_proof_of(key.public_key(), proof));
  EXPECT_FALSE(far.is_proof_of(SigningKey(Secret{2}).public_key(), proof));
  EXPECT_FALSE(near.is_proof_of(key.public_key(), proof));
  EXPECT_FALSE(both_ends("", "").second.is_proof_of(key.public_key(), proof));
}

TEST(Channel, RefusesAGreetingThatWouldFixTheKey) {
  EXPECT_FALSE(
      Handshake(ChannelEnd::listener, "test", "", Effects::real()).finish(std::string(32, '\0')));
}

}  // namespace
}  // namespace keepstone
