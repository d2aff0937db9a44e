#include "index/keyword_index.h"

#include <cmath>
#include <numeric>
#include <random>

#include "base/text.h"
#include "support/properties.h"

namespace keepstone {
namespace {

using Corpus = std::map<PassageNumber, std::vector<Tag>>;

struct Index {
  Index() { must(keywords.reset()); }

  void add(const std::vector<std::vector<Tag>>& passages) {
    SegmentBuilder segment;
    for (std::vector<Tag> terms : passages) {
      std::ranges::sort(terms);
      segment.add(++last, terms);
      if (!terms.empty()) corpus[last] = terms;
    }
    must(keywords.add(segment));
  }

  [[nodiscard]] std::vector<Scored> search(const std::vector<Tag>& terms, std::size_t count) const {
    return must(keywords.match(terms)).best(count, PassageFilter::all());
  }

  std::int64_t rows(std::string_view table) {
    return must(must(db.integer(fmt("SELECT count(*) FROM {}", table))));
  }

  Database db = must(Database::in_memory());
  KeywordIndex keywords{db};
  Corpus corpus;
  PassageNumber last = 0;
};

/// BM25 straight from its formula.
std::map<PassageNumber, double> slow_scores(const Corpus& corpus, const std::set<Tag>& query) {
  double total = 0;
  for (const auto& [passage, terms] : corpus) total += static_cast<double>(terms.size());
  const auto size = static_cast<double>(corpus.size());
  std::map<PassageNumber, double> scores;
  for (const Tag term : query) {
    const auto holders = static_cast<double>(std::ranges::count_if(
        corpus, [&](const auto& entry) { return std::ranges::contains(entry.second, term); }));
    for (const auto& [passage, terms] : corpus) {
      const auto count = static_cast<double>(std::ranges::count(terms, term));
      if (count == 0) continue;
      scores[passage] +=
          std::log(1 + ((size - holders + 0.5) / (holders + 0.5))) * count * 2.2 /
          (count + (1.2 * (0.25 + (0.75 * static_cast<double>(terms.size()) * size / total))));
    }
  }
  return scores;
}

PROPERTY(KeywordIndex, ScoresAsTheFormulaDoesThroughMergesAndErasures) {
  const auto term = rc::gen::inRange<Tag>(-10, 30);
  const auto passage =
      rc::gen::resize(12, rc::gen::container<std::vector<Tag>>(rc::gen::resize(100, term)));
  Index index;
  for (int step = *rc::gen::inRange(1, 60); step > 0; --step) {
    index.add(*rc::gen::resize(4, rc::gen::container<std::vector<std::vector<Tag>>>(passage)));
    if (index.last > 0 && *rc::gen::resize(100, rc::gen::inRange(0, 4)) == 0) {
      const PassageNumber erased =
          *rc::gen::resize(100, rc::gen::inRange<PassageNumber>(1, index.last + 1));
      must(index.keywords.remove({&erased, 1}));
      index.corpus.erase(erased);
    }
  }
  const std::set<Tag> query = {*term, *term, *term};

  auto expected = slow_scores(index.corpus, query);
  const auto found = index.search({query.begin(), query.end()}, 1000);
  RC_ASSERT(found.size() == expected.size());
  RC_ASSERT(std::ranges::is_sorted(found, std::greater(), &Scored::score));
  for (const Scored& hit : found) RC_ASSERT(std::abs(hit.score - expected[hit.passage]) < 1e-4);
}

TEST(KeywordIndex, RanksEachTermAsFts5Does) {
  Index index;
  must(index.db.script("CREATE VIRTUAL TABLE twin USING fts5(words)"));
  std::mt19937 random(3);
  for (int passage = 0; passage < 600; ++passage) {
    std::vector<Tag> terms(3 + (random() % 40));
    std::string words;
    for (Tag& term : terms) words += fmt("w{} ", term = static_cast<Tag>(random() % 150));
    index.add({terms});
    must(index.db.run("INSERT INTO twin (rowid, words) VALUES (?, ?)", {index.last, words}));
  }
  for (Tag term = 0; term < 150; ++term) {
    // Compared by FTS5's own score, so that ties may fall either way.
    const std::string score =
        "SELECT CAST(-bm25(twin) * 1e4 AS INTEGER) FROM twin WHERE twin MATCH ?1";
    std::vector<std::int64_t> ours;
    for (const Scored& hit : index.search({term}, 10)) {
      ours.push_back(
          must(must(index.db.integer(score + " AND rowid = ?2", {fmt("w{}", term), hit.passage}))));
    }
    ASSERT_EQ(ours, must(index.db.integers(score + " ORDER BY rank LIMIT 10", {fmt("w{}", term)})));
  }
}

TEST(KeywordIndex, SumsTermsAcrossThousandsOfPassagesAndKeepsTheRarestOfALongQuery) {
  Index index;
  std::vector<std::vector<Tag>> passages;
  passages.reserve(10'000);
  for (Tag n = 0; n < 10'000; ++n) passages.push_back({-1, n % 100, 1000 + (n % 7)});
  index.add(passages);
  const auto expected = slow_scores(index.corpus, {5, 1003});
  for (const Scored& hit : index.search({5, 1003}, 40))
    EXPECT_NEAR(hit.score, expected.at(hit.passage), 1e-3);
  EXPECT_EQ(index.search({5, 1003}, 10'000).size(), expected.size());

  std::vector<Tag> long_query(100);
  std::ranges::iota(long_query, -1);
  const KeywordMatches matches = must(index.keywords.match(long_query));
  EXPECT_EQ(matches.terms().size(), KeywordIndex::kMostTerms);
  EXPECT_FALSE(std::ranges::contains(matches.terms(), -1, &TermMatches::term));
}

TEST(KeywordIndex, ManySmallWritesLeaveFewSegments) {
  Index index;
  for (Tag term = 0; term < 3000; ++term) index.add({{term, term % 7, -1}});
  EXPECT_LT(index.rows("segments"), 40);
}

TEST(KeywordIndex, ATermGoesWithItsLastPassage) {
  Index index;
  index.add({{1, 2}, {2}});
  must(index.keywords.remove(std::vector<PassageNumber>{1}));
  EXPECT_EQ(index.rows("postings"), 1);
  must(index.keywords.remove(std::vector<PassageNumber>{2}));
  EXPECT_EQ(index.rows("postings") + index.rows("segments"), 0);
}

TEST(KeywordIndex, DamagedPostingsAreAnErrorNotAWildWrite) {
  Index index;
  index.add({{1}});
  must(index.db.script("UPDATE postings SET bytes = x'ffffff7f0101'"));
  EXPECT_THAT(outcome(index.keywords.match(std::vector<Tag>{1})), HasSubstr("rebuild"));
}

}  // namespace
}  // namespace keepstone
