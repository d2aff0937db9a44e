#include <bit>
#include <random>
#include <unordered_set>

#include "memory/scrub.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

using testing::UnorderedElementsAre;

/// Which of the needles, all of one length, occur in the haystack.
std::size_t count_found(std::string_view haystack, const std::vector<std::string>& needles) {
  std::unordered_set<std::string_view> missing(needles.begin(), needles.end());
  std::vector<bool> could_start(65536);
  const auto first_two = [](std::string_view s) {
    return (std::size_t{octets_of(s)[0]} << 8) | octets_of(s)[1];
  };
  for (const std::string& needle : needles) could_start[first_two(needle)] = true;
  const std::size_t total = missing.size();
  for (std::size_t at = 0; at + 1 < haystack.size(); ++at) {
    if (could_start[first_two(haystack.substr(at))]) {
      missing.erase(haystack.substr(at, needles.front().size()));
    }
  }
  return total - missing.size();
}

/// A marker word, and each form that the mind stores of it.
struct Markers {
  std::vector<Id> ids;
  std::vector<std::string> words;
  std::vector<std::string> tags;
  std::vector<std::string> salts;
  std::vector<std::string> vectors;

  void note(TestMind& home, const Id& id, const std::string& word) {
    Store& store = home.store();
    const ItemRow row = home.item(id).row;
    ids.push_back(id);
    words.push_back(word.substr(3));
    const auto tag = std::byteswap(store.analyzer.query_terms(word).front());
    // SQLite drops a number's leading zero bytes, so the last six are what is sure to be there.
    tags.emplace_back(bytes_of(std::span(&tag, 1)).substr(2));
    salts.push_back(
        must(must(store.db.bytes("SELECT salt FROM bodies WHERE position = ?", {row.position}))));
    vectors.push_back(must(must(store.db.bytes("SELECT bytes FROM vectors WHERE key = ?",
                                               {(std::int64_t{1} << 40) + row.first_passage})))
                          .substr(4, 16));
  }

  [[nodiscard]] std::vector<std::size_t> found_in(const std::string& bytes) const {
    return {count_found(bytes, words), count_found(bytes, tags), count_found(bytes, salts),
            count_found(bytes, vectors)};
  }
};

void give_random_vectors(TestMind& home, std::mt19937& random) {
  must(home.mind().write_views(home.task, [&]() -> Result<void> {
    std::vector<PassageVector> vectors;
    for (PassageNumber passage = TRY(count_items(home.store())).passages; passage > 0; --passage) {
      vectors.push_back({passage, std::vector<float>(64)});
      std::ranges::generate(vectors.back().values,
                            [&] { return std::normal_distribution<float>()(random); });
    }
    const VectorSpace space =
        TRY(home.store().vectors.create_space("model", std::vector<float>(64)));
    TRY(home.store().vectors.add(space, vectors));
    return {};
  }));
}

TEST(Erasure, ThousandsOfMarkersLeaveNoWordTermSaltOrVectorInAnyFile) {
  TestMind home;
  std::mt19937 random(11);
  std::vector<std::pair<Id, std::string>> stored;
  for (int batch = 0; batch < 60; ++batch) {
    std::vector<std::string> words(100, std::string(16, ' '));
    std::vector<std::string> texts;
    for (std::string& word : words) {
      std::ranges::generate(word, [&] { return "bcdfghjkmnpqrtvwxz"[random() % 18]; });
      texts.push_back(fmt("{} is kept at {}", word,
                          std::string(random() % 20 == 0 ? 5000 : random() % 200, '-')));
    }
    const std::vector<Id> ids = home.say({texts.begin(), texts.end() - 1});
    for (std::size_t i = 0; i < ids.size(); ++i) stored.emplace_back(ids[i], words[i]);
    stored.emplace_back(home.remember({texts.back()}), words.back());
  }
  give_random_vectors(home, random);
  Markers erased;
  Markers kept;
  for (const auto& [id, word] : stored) (random() % 3 == 0 ? kept : erased).note(home, id, word);
  // An idle process keeps the WAL from being removed at close.
  const Mind idle = home.open_again();

  for (std::size_t done = 0; done < erased.ids.size(); done += 1500) {
    const auto part =
        std::span(erased.ids).subspan(done, std::min<std::size_t>(1500, erased.ids.size() - done));
    EXPECT_THAT(home.forget({part.begin(), part.end()}).pending, IsEmpty());
  }

  const std::string bytes = bytes_under(home.files.home);
  EXPECT_GT(erased.ids.size(), 3800U);
  EXPECT_THAT(erased.found_in(bytes), testing::Each(0));
  // The same search finds what was kept, but for the few that straddle two pages.
  EXPECT_THAT(kept.found_in(bytes), testing::Each(testing::Gt(kept.ids.size() * 99 / 100)));
  EXPECT_EQ(home.texts().size(), kept.ids.size());
  EXPECT_THAT(home.problems(), IsEmpty());
}

TEST(Erasure, TakesWhatRestsOnAnItemAndNothingElse) {
  TestMind home;
  const std::vector<Id> said = home.say({"My bank is Quillbank.", "I keep bees."});
  const Id fact = home.remember({.text = "Banks at Quillbank.", .from = {said[0].text()}});
  const Id second_hand =
      home.remember({.text = "Quillbank has the savings.", .from = {fact.text(), said[1].text()}});

  const Receipt receipt = home.forget({said[0]});

  EXPECT_THAT(receipt.items, ElementsAre(said[0], fact, second_hand));
  EXPECT_EQ(receipt.derived, 2);
  EXPECT_THAT(home.texts(), ElementsAre("I keep bees."));
  EXPECT_THAT(bytes_under(home.files.home), Not(HasSubstr("uillbank")));
  EXPECT_THAT(outcome(Items(home.store(), Scope::owner()).get(fact.text())),
              HasSubstr("was forgotten"));
}

TEST(Erasure, TakesEveryEventOfTheSameOrigin) {
  TestMind home;
  Draft draft = message("Twice from Quillbank.");
  draft.origin = Origin{1};
  const Id first = home.record(draft);
  home.record(draft);
  EXPECT_EQ(home.texts().size(), 1U);

  home.forget({first});
  home.rebuild();

  EXPECT_THAT(home.texts(), IsEmpty());
  EXPECT_THAT(bytes_under(home.files.home), Not(HasSubstr("uillbank")));
}

TEST(Erasure, ATitleGoesWhenItEchoesTheMessageOrIsLeftAlone) {
  TestMind home;
  const auto titled = [&](const std::string& conversation, const std::string& title) {
    Draft draft = message(title, conversation);
    draft.type = kTitleEvent;
    home.record(draft);
    return home.say({"I bank at Quillbank.", "Thanks."}, conversation);
  };
  const std::vector<Id> echoing = titled("one", "Quillbank savings");
  const std::vector<Id> neutral = titled("two", "Money");

  EXPECT_EQ(home.forget({echoing[0], neutral[0]}).titles.size(), 1U);
  EXPECT_EQ(home.item(echoing[1]).title, "");
  EXPECT_EQ(home.item(neutral[1]).title, "Money");
  EXPECT_EQ(home.forget({neutral[1]}).titles.size(), 1U);
  EXPECT_THAT(bytes_under(home.files.home),
              testing::AllOf(Not(HasSubstr("uillbank")), Not(HasSubstr("Money"))));
}

TEST(Erasure, MatchingIgnoresCaseAccentsAndSpacingAndReachesRestrictedItems) {
  TestMind home;
  home.say({"At the CAFÉ\n Müller.", "Another cafe.", "100% sure"});
  home.remember({.text = "Café Müller is ours.", .privacy = Privacy::restricted});

  EXPECT_EQ(must(preview_erasure(home.mind(), {{.matching = "%"}}, home.task)).items.size(), 1U);
  EXPECT_EQ(must(forget(home.mind(), {{.matching = "cafe muller"}}, home.task)).items.size(), 2U);
  EXPECT_THAT(home.texts(), UnorderedElementsAre("Another cafe.", "100% sure"));
  EXPECT_FALSE(forget(home.mind(), {{.matching = " \u0301"}}, home.task));
}

TEST(Erasure, NothingGoesIfMoreMatchesThanWasShown) {
  TestMind home;
  home.say({"Sam O’Brien", "O'Brien again"});
  EXPECT_THAT(outcome(forget(home.mind(), {{.matching = "o'brien"}, 1}, home.task)),
              HasSubstr("not 1"));
  EXPECT_EQ(home.texts().size(), 2U);
}

TEST(Erasure, ReachesADamagedBodyThatARebuildLeftOutAndADamagedEnvelope) {
  TestMind home;
  const std::vector<Id> ids = home.say({"Quillbank", "Vortlebank"});
  Envelope changed = home.item(ids[1]).envelope;
  changed.id.bytes[9] ^= 1;
  home.tamper(
      fmt("UPDATE bodies SET salt = x'00' WHERE position = 2; UPDATE envelopes SET bytes = x'{}' "
          "WHERE position = 3",
          to_hex(encode(changed))));
  home.rebuild();

  must(forget(home.mind(), {{.matching = "bank"}}, home.task));

  EXPECT_THAT(bytes_under(home.files.home), Not(HasSubstr("bank")));
}

TEST(Erasure, AReaderLeavesItPendingUntilTheNextOpen) {
  TestMind home;
  const Id id = home.say({"Quillbank"}).front();
  Mind reader = home.open_again();
  {
    const Transaction snapshot = must(reader.read());
    EXPECT_THAT(home.forget({id}).pending, ElementsAre(HasSubstr("reading")));
    EXPECT_THAT(home.recall("Quillbank"), IsEmpty());
    EXPECT_THAT(bytes_under(home.files.home), HasSubstr("Quillbank"));
  }

  EXPECT_EQ(home.open_again().unfinished_erasure().has_value(), false);
  EXPECT_FALSE(must(is_scrub_owed(home.store().db)));
  EXPECT_THAT(bytes_under(home.files.home), Not(HasSubstr("uillbank")));
}

TEST(Erasure, ADamagedItemCanBeForgottenAndTheGenesisCannot) {
  TestMind home;
  const Id id = home.say({"Quillbank"}).front();
  home.tamper("UPDATE bodies SET salt = zeroblob(16) WHERE position = 2");

  home.forget({id});

  EXPECT_THAT(home.problems(), IsEmpty());
  const std::string genesis = must(home.store().log.read_envelope(1)).id.text();
  EXPECT_THAT(outcome(forget(home.mind(), {{.ids = {genesis}}}, home.task)),
              HasSubstr("log itself"));
}

}  // namespace
}  // namespace keepstone
