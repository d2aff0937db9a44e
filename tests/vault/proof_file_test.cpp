#include "vault/proofs/proof_file.h"

#include "support/properties.h"
#include "support/test_mind.h"
#include "vault/proofs/checking.h"
#include "vault/proofs/proving.h"

namespace keepstone {
namespace {

InclusionProof proof_with_content(TestMind& home, const Id& id) {
  return must(prove_event(home.store(), must(must(home.store().log.find(id))), true));
}

bool passes_as_proof(std::string_view text) {
  const Result<ProofFile> file = parse_proof(text);
  return file && check_proof(*file, {}).problems.empty();
}

TEST(ProofFile, NoChangedByteAndNoLostEndPasses) {
  TestMind home;
  const std::vector<Id> ids = home.say({"One.", "Two."});
  const std::vector<SavedCheckpoint> saved = must(present_checkpoints(home.store()));
  home.say({"Three.", "Four.", "Five."});

  for (const std::string& text : {proof_text(proof_with_content(home, ids[1])), proof_text(saved),
                                  proof_text(must(prove_growth(home.store(), saved)))}) {
    ASSERT_TRUE(passes_as_proof(text));
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      std::string changed = text;
      changed[at] = static_cast<char>(changed[at] ^ (text[at] == '\n' ? 0x40 : 1 << at % 7));
      ASSERT_FALSE(passes_as_proof(changed)) << at << " of " << text;
      ASSERT_FALSE(passes_as_proof(text.substr(0, at))) << at << " of " << text;
    }
  }
}

TEST(ProofFile, AnotherBodyOrABodyWhoseStartPassesForSaltIsRefused) {
  TestMind home;
  const std::vector<Id> ids = home.say({"I owe Ana 5 euros.", "I owe Ana nothing."});
  InclusionProof proof = proof_with_content(home, ids[0]);
  const InclusionProof other = proof_with_content(home, ids[1]);
  std::tie(proof.salt, proof.body) = std::tie(other.salt, other.body);
  EXPECT_FALSE(passes_as_proof(proof_text(proof)));

  Body inner;
  inner.set("text", "I owe Ana nothing.");
  Draft outer = message("I owe Ana 5 euros.");
  outer.body.set("zz", encode(inner));
  proof = proof_with_content(home, home.record(outer));
  ASSERT_TRUE(proof.body.ends_with(encode(inner)));
  proof.salt += proof.body.substr(0, proof.body.size() - encode(inner).size());
  proof.body = encode(inner);
  EXPECT_FALSE(passes_as_proof(proof_text(proof)));
}

TEST(ProofFile, ADamagedLogGivesNoProof) {
  TestMind home;
  const std::vector<Id> ids = home.say({"One.", "Two."});
  home.tamper("UPDATE leaves SET hash = zeroblob(32) WHERE position = 3");
  EXPECT_THAT(outcome(prove_event(home.store(), 2, false)), HasSubstr("corrupt: The log is not"));
}

PROPERTY(ProofFile, NothingPutTogetherFromAProofsWordsPassesWithoutASignature) {
  const std::string name = log_name({}, {});
  RC_ASSERT(!parse_proof(*text_made_of(
      {"c2sp.org/tlog-proof@v1\n", "keepstone-consistency-proof@v1\n", "extra AQAAAA==\n", "\n",
       "index 0\n", "old 0\n", name + "\n", "1\n", to_base64(bytes_of(Hash{})) + "\n",
       "\u2014 " + name + " AAAA\n", "\r", "\xff", "keepstone/"})));
}

}  // namespace
}  // namespace keepstone
