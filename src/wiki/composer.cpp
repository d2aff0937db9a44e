#include "wiki/composer.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace keepstone {
namespace {

/// Only this many of the weightiest are compared with the page, which keeps planning linear.
constexpr std::size_t kMostCandidates = 60;
constexpr int kCostOfAnOccasionAgain = 2;
constexpr int kCostOfASubjectAgain = 8;
/// Less than what importance adds, so that variety never displaces a critical fact.
constexpr int kMostStaleness = 40;
/// Among so many facts, one that weighs less than this is left to the page of its day.
constexpr std::size_t kPlenty = 20;
constexpr int kLeastTelling = 35;
constexpr std::size_t kMostDoubts = 6;
constexpr std::size_t kChiefFacts = 5;

/// Whether they share at least three in five of their words.
bool are_alike(const StockedFact& one, const StockedFact& other) {
  if (one.speaker() != other.speaker() || one.status != other.status ||
      one.family == other.family) {
    return false;
  }
  const auto common = std::ranges::count_if(
      one.terms, [&](Tag term) { return std::ranges::binary_search(other.terms, term); });
  return common > 0 && common * 5 >= (std::ssize(one.terms) + std::ssize(other.terms) - common) * 3;
}

std::vector<FactGroup> ranked(std::map<SubjectIndex, FactList> groups,
                              const std::function<std::int64_t(const FactList&)>& measure) {
  std::vector<std::pair<std::int64_t, SubjectIndex>> order;
  order.reserve(groups.size());
  for (const auto& [subject, facts] : groups) order.emplace_back(-measure(facts), subject);
  std::ranges::sort(order);
  std::vector<FactGroup> all;
  all.reserve(order.size());
  for (const auto& [rank, subject] : order) all.push_back({subject, std::move(groups[subject])});
  return all;
}

}  // namespace

FactList PageComposer::by_weight(FactList facts, std::size_t most) const {
  const auto end = facts.begin() + static_cast<std::ptrdiff_t>(std::min(most, facts.size()));
  std::ranges::partial_sort(facts, end, std::greater(), [&](FactIndex fact) {
    return std::pair(stock_->facts[fact].weight, fact);
  });
  facts.erase(end, facts.end());
  return facts;
}

bool PageComposer::is_said_already(FactIndex fact) const {
  return std::ranges::any_of(taken_, [&](FactIndex other) {
    return other == fact || are_alike(stock_->facts[fact], stock_->facts[other]);
  });
}

int PageComposer::staleness(FactIndex index) const {
  const StockedFact& fact = stock_->facts[index];
  int cost = 0;
  for (const FactIndex taken : taken_) {
    const StockedFact& other = stock_->facts[taken];
    if (other.speaker() != fact.speaker()) continue;
    if (other.occasion == fact.occasion) cost += kCostOfAnOccasionAgain;
    for (const SubjectIndex subject : fact.subjects | std::views::drop(1)) {
      if (subject != own_subject_ && std::ranges::contains(other.subjects, subject))
        cost += kCostOfASubjectAgain;
    }
  }
  return std::min(cost, kMostStaleness);
}

FactList PageComposer::pick(FactList from, std::size_t most) {
  FactList picked;
  FactList left = by_weight(std::move(from), kMostCandidates);
  while (picked.size() < most && !left.empty()) {
    const auto best = std::ranges::max_element(
        left, {}, [&](FactIndex fact) { return stock_->facts[fact].weight - staleness(fact); });
    const FactIndex fact = *best;
    left.erase(best);
    if (is_said_already(fact)) continue;
    picked.push_back(fact);
    taken_.push_back(fact);
  }
  return picked;
}

FactList PageComposer::pick_at_least(std::size_t least, FactList from, std::size_t most) {
  FactList picked = pick(std::move(from), most);
  if (picked.size() >= least) return picked;
  taken_.resize(taken_.size() - picked.size());
  return {};
}

FactList PageComposer::pick_any(FactList from, std::size_t most) {
  std::erase_if(from, [&](FactIndex fact) { return std::ranges::contains(taken_, fact); });
  FactList picked = by_weight(std::move(from), most);
  taken_.append_range(picked);
  return picked;
}

void PageComposer::add(SectionRole role, std::vector<PageEntry> entries) {
  if (!entries.empty()) page_.sections.push_back({role, std::move(entries)});
}

void PageComposer::add(SectionRole role, const FactList& facts, std::optional<SubjectIndex> about) {
  std::vector<PageEntry> entries;
  for (const FactIndex index : facts) {
    const StockedFact& fact = stock_->facts[index];
    entries.push_back({fact.id, about ? fact.place_of(*about) : 0});
  }
  add(role, std::move(entries));
}

void PageComposer::add_doubts(const FactList& from) {
  FactList contested = pick_any(with_status(*stock_, from, Status::contested), kMostDoubts);
  std::ranges::sort(contested, {},
                    [&](FactIndex fact) { return std::pair(stock_->facts[fact].family, fact); });
  add(SectionRole::contested, contested);
  add(SectionRole::past,
      oldest_first(pick(with_status(*stock_, from, Status::superseded), kMostDoubts)));
}

void PageComposer::finish(std::vector<PlannedPage>& pages) {
  if (page_.sections.empty()) return;
  for (const FactIndex fact : by_weight(with_status(*stock_, taken_, Status::current), kChiefFacts))
    page_.chief.push_back(stock_->facts[fact].id);
  pages.push_back(std::move(page_));
}

FactList facts_where(const FactStock& stock, const FactList& from,
                     const std::function<bool(const StockedFact&)>& is_wanted) {
  FactList wanted;
  for (const FactIndex fact : from) {
    if (is_wanted(stock.facts[fact])) wanted.push_back(fact);
  }
  return wanted;
}

FactList with_status(const FactStock& stock, const FactList& from, Status status) {
  return facts_where(stock, from, [&](const StockedFact& fact) { return fact.status == status; });
}

FactList most_telling(const FactStock& stock, const FactList& from) {
  FactList telling = facts_where(
      stock, from, [](const StockedFact& fact) { return fact.weight >= kLeastTelling; });
  return from.size() < kPlenty || telling.size() < kPlenty / 2 ? from : telling;
}

FactList oldest_first(FactList facts) {
  std::ranges::sort(facts);
  return facts;
}

std::vector<FactGroup> by_speaker(const FactStock& stock, const FactList& from) {
  std::map<SubjectIndex, FactList> groups;
  for (const FactIndex fact : from) groups[stock.facts[fact].speaker()].push_back(fact);
  return ranked(std::move(groups), [](const FactList& facts) { return std::ssize(facts); });
}

std::vector<FactGroup> by_theme(const FactStock& stock, const FactList& from, std::size_t least) {
  std::map<SubjectIndex, FactList> groups;
  for (const FactIndex fact : from) {
    for (const SubjectIndex subject : stock.facts[fact].subjects) {
      const StockedSubject& known = stock.subjects[subject];
      if (!known.said.empty() || known.subject.sort == PageSort::profile) continue;
      FactList& group = groups[subject];
      if (group.empty() || group.back() != fact) group.push_back(fact);
    }
  }
  std::erase_if(groups, [&](const auto& group) {
    return group.second.size() < least || stock.count_occasions(group.second) < least;
  });
  return ranked(std::move(groups), [&](const FactList& facts) {
    std::int64_t weight = 0;
    for (const FactIndex fact : facts) weight += stock.facts[fact].weight;
    return weight;
  });
}

}  // namespace keepstone
