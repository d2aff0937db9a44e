#include <algorithm>
#include <map>
#include <ranges>

#include "wiki/plan.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostFamilies = 40;
constexpr std::size_t kMostOfAFamily = 6;
constexpr std::size_t kMostPatterns = 8;
/// Of each fact, for pairs, whose number grows with the square.
constexpr std::size_t kSubjectsPaired = 6;
constexpr std::size_t kMostPairsTried = 100;

PageComposer synthesis(const FactStock& stock, std::string_view name) {
  return {stock, PageSubject{PageSort::synthesis, std::string(name)}, 0};
}

/// One section for each family that has a fact of this status, the latest first.
void plan_families(const FactStock& stock, const FactList& all, Status status,
                   std::vector<PlannedPage>& pages) {
  const bool is_dispute = status == Status::contested;
  std::map<FactIndex, FactList> families;
  for (const FactIndex fact : with_status(stock, all, status))
    families.try_emplace(stock.facts[fact].family);
  for (const FactIndex fact : is_dispute ? with_status(stock, all, status) : all) {
    if (const auto family = families.find(stock.facts[fact].family); family != families.end())
      family->second.push_back(fact);
  }
  std::vector<FactList> latest;
  latest.append_range(std::views::values(families));
  std::ranges::sort(latest, std::greater(), [](const FactList& facts) { return facts.back(); });
  PageComposer page = synthesis(stock, is_dispute ? kDisputesPage : kChangesPage);
  for (FactList& facts : latest | std::views::take(kMostFamilies)) {
    std::ranges::reverse(facts);
    facts.resize(std::min(facts.size(), kMostOfAFamily));
    page.add(is_dispute ? SectionRole::dispute : SectionRole::change, facts);
  }
  page.finish(pages);
}

/// What several people each bring up more than once.
void plan_common_ground(const FactStock& stock, const FactList& current,
                        std::vector<PlannedPage>& pages) {
  struct Shared {
    SubjectIndex subject = 0;
    std::vector<FactGroup> speakers;
  };
  std::vector<Shared> shared;
  for (const auto& [subject, facts] : by_theme(stock, current, 2)) {
    std::vector<FactGroup> speakers = by_speaker(stock, facts);
    std::erase_if(speakers, [](const FactGroup& speaker) { return speaker.facts.size() < 2; });
    if (speakers.size() > 1) shared.push_back({subject, std::move(speakers)});
  }
  std::ranges::stable_sort(shared, std::greater(),
                           [](const Shared& each) { return each.speakers[1].facts.size(); });
  PageComposer page = synthesis(stock, kSharedPage);
  for (const auto& [subject, speakers] : shared | std::views::take(kMostPatterns)) {
    FactList picked;
    for (const FactGroup& speaker : speakers | std::views::take(3))
      picked.append_range(page.pick(speaker.facts, 1));
    if (picked.size() > 1) page.add(SectionRole::shared, picked, subject);
  }
  page.finish(pages);
}

using SubjectPair = std::pair<SubjectIndex, SubjectIndex>;

std::map<SubjectPair, FactList> pairs_in(const FactStock& stock, const FactList& current) {
  std::map<SubjectPair, FactList> pairs;
  for (const FactIndex fact : current) {
    std::vector<SubjectIndex> subjects;
    for (const SubjectIndex subject : stock.facts[fact].subjects) {
      const StockedSubject& known = stock.subjects[subject];
      if (known.said.empty() && known.named_in.size() >= 3 && subjects.size() < kSubjectsPaired &&
          !std::ranges::contains(subjects, subject)) {
        for (const SubjectIndex other : subjects)
          pairs[std::minmax(subject, other)].push_back(fact);
        subjects.push_back(subject);
      }
    }
  }
  return pairs;
}

void plan_pairs(const FactStock& stock, const FactList& current, std::vector<PlannedPage>& pages) {
  const std::map<SubjectPair, FactList> pairs = pairs_in(stock, current);
  std::vector<std::pair<std::size_t, SubjectPair>> commonest;
  for (const auto& [pair, facts] : pairs) {
    if (facts.size() < 3) continue;
    const std::string one = folded_name(stock.subjects[pair.first].subject.name);
    const std::string other = folded_name(stock.subjects[pair.second].subject.name);
    // That "group" goes with "support group" is no discovery.
    if (stock.count_occasions(facts) >= 3 && !one.contains(other) && !other.contains(one))
      commonest.emplace_back(facts.size(), pair);
  }
  std::ranges::sort(commonest, std::greater());
  PageComposer page = synthesis(stock, kTogetherPage);
  std::size_t patterns = 0;
  for (const auto& [count, pair] : commonest | std::views::take(kMostPairsTried)) {
    std::vector<PageEntry> entries;
    for (const FactIndex index : oldest_first(page.pick_at_least(2, pairs.at(pair), 3))) {
      const StockedFact& fact = stock.facts[index];
      entries.push_back({fact.id, fact.place_of(pair.first), fact.place_of(pair.second)});
    }
    if (!entries.empty()) ++patterns;
    page.add(SectionRole::together, std::move(entries));
    if (patterns == kMostPatterns) break;
  }
  page.finish(pages);
}

}  // namespace

void plan_synthesis_pages(const FactStock& stock, std::vector<PlannedPage>& pages) {
  FactList all(stock.facts.size());
  std::ranges::copy(std::views::iota(FactIndex{0}, all.size()), all.begin());
  plan_families(stock, all, Status::superseded, pages);
  plan_families(stock, all, Status::contested, pages);
  const FactList current = with_status(stock, all, Status::current);
  plan_common_ground(stock, current, pages);
  plan_pairs(stock, current, pages);
}

}  // namespace keepstone
