#include "recall/candidates.h"

#include <algorithm>
#include <ranges>

#include "recall/cues.h"
#include "recall/seeds.h"

namespace keepstone {
namespace {

/// How many items each index gives at least.
constexpr std::size_t kFewestSeeds = 30;
/// How many more each gives from a period that the query names.
constexpr std::size_t kSeedsInPeriod = 10;

bool passes_little(const Filter& filter) {
  return !filter.conversation.empty() || (filter.kind && filter.kind != Kind::message);
}

Filter within(Filter filter, const Period& period) {
  const TimeSpan span = period.span();
  filter.since = std::max(filter.since.value_or(span.first), span.first);
  filter.until = std::min(filter.until.value_or(span.last), span.last);
  return filter;
}

class Finder {
 public:
  Finder(Store& store, Scope scope, const Query& query, const KeywordMatches& keywords)
      : store_(store), scope_(scope), query_(query), keywords_(keywords) {}

  Result<std::vector<Candidate>> find(const Filter& filter, const Meaning* meaning,
                                      std::size_t wanted) {
    Seeder seeder(store_, scope_, filter);
    if (passes_little(filter)) TRY(seeder.narrow());
    for (Period period : periods_to_search()) {
      period.last += kDaysToTell;
      dated_.emplace_back(store_, scope_, within(filter, period));
    }
    const IndexSearch by_words = [&](std::size_t count, const PassageFilter& admitted) {
      return keywords_.best(count, admitted);
    };
    TRY(draw(seeder, by_words, wanted));
    std::vector<Scored> nearest;
    if (const auto space = meaning == nullptr
                               ? std::nullopt
                               : TRY(store_.vectors.find_space(meaning->fingerprint))) {
      const IndexSearch by_meaning = [&](std::size_t count, const PassageFilter& admitted) {
        return store_.vectors.search(*space, meaning->vector, count, admitted);
      };
      for (const Scored& hit : TRY(draw(seeder, by_meaning, wanted))) {
        // What the caller may not see must not set the scale for what it may.
        const Card* card = TRY(store_.cards.find(hit.passage));
        if (card != nullptr && seeder.sieve().shows(*card)) nearest.push_back(hit);
      }
    }
    if (query_.is_only_a_date) TRY(add_all_said_then(filter, wanted));
    std::ranges::sort(seeds_);
    seeds_.erase(std::ranges::unique(seeds_).begin(), seeds_.end());
    const std::vector<PooledTurn> pool = TRY(pool_around(seeds_, store_.cards, seeder.sieve()));
    return weigh_evidence(pool, query_, keywords_, nearest);
  }

 private:
  /// For a date with no year, its last two times.
  [[nodiscard]] std::vector<Period> periods_to_search() const {
    constexpr Day kYear = 365;
    std::vector<Period> periods;
    if (!query_.looks_back) return periods;
    for (Period period : query_.periods) {
      if (period.first > day_of(query_.now)) period = period.nearest_to(period.first - kYear);
      periods.push_back(period);
      if (period.is_any_year) periods.push_back(period.nearest_to(period.first - kYear));
    }
    return periods;
  }

  /// Gives all that was scored, best first. In a large mind the best of all time may hold nothing
  /// from the days that the query names, so those are searched too.
  Result<std::vector<Scored>> draw(Seeder& seeder, const IndexSearch& search, std::size_t wanted) {
    Offer offer = TRY(seeder.draw(search, wanted, std::max(kSearchDepth, 2 * wanted)));
    seeds_.append_range(offer.seeds);
    std::vector<Scored> from_periods;
    for (Seeder& dated : dated_) {
      Offer then{.seeds = TRY(dated.pick(offer.scored, kSeedsInPeriod))};
      if (then.seeds.size() < kSeedsInPeriod && offer.scored.size() >= kSearchDepth) {
        TRY(dated.narrow());
        then = TRY(dated.draw(search, kSeedsInPeriod, 2 * kSeedsInPeriod));
      }
      seeds_.append_range(then.seeds);
      from_periods.append_range(then.scored);
    }
    for (const Scored& hit : from_periods) {
      if (!std::ranges::contains(offer.scored, hit.passage, &Scored::passage))
        offer.scored.push_back(hit);
    }
    keep_best(offer.scored, offer.scored.size());
    return std::move(offer.scored);
  }

  Result<void> add_all_said_then(const Filter& filter, std::size_t wanted) {
    for (const Period& period : periods_to_search()) {
      for (const ItemRow& row :
           TRY(Items(store_, scope_)
                   .list(within(filter, period), 0, static_cast<std::int64_t>(wanted))))
        seeds_.push_back(row.first_passage);
    }
    return {};
  }

  Store& store_;
  Scope scope_;
  const Query& query_;
  const KeywordMatches& keywords_;
  /// One for each period. Both indexes share it, so that a period's passages are listed once.
  std::vector<Seeder> dated_;
  std::vector<PassageNumber> seeds_;
};

}  // namespace

Result<std::vector<Candidate>> find_candidates(Store& store, Scope scope, const Filter& filter,
                                               const Query& query, const KeywordMatches& keywords,
                                               const Meaning* meaning, std::size_t wanted) {
  return Finder(store, scope, query, keywords)
      .find(filter, meaning, std::max(wanted, kFewestSeeds));
}

}  // namespace keepstone
