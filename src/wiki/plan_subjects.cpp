#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "wiki/plan.h"

namespace keepstone {
namespace {

constexpr std::size_t kRelations = 8;
constexpr std::size_t kThemes = 6;
constexpr std::size_t kFactsOfATopic = 3;
constexpr std::size_t kFactsOfASpeaker = 5;
/// The owner's page may say more.
constexpr std::size_t kFactsOfAProfileTopic = 8;
constexpr std::size_t kHearsay = 3;
/// A page with no more than this needs no headings.
constexpr std::size_t kShortPage = 6;
constexpr std::size_t kHighlights = 3;
constexpr std::size_t kTimeline = 10;
constexpr std::size_t kSpeakers = 4;
/// Beyond this many facts, two occasions are chance.
constexpr std::size_t kSmallMind = 100;

constexpr std::array kTopicOrder = {
    Topic::identity,   Topic::people,    Topic::work,  Topic::health,  Topic::goal, Topic::habit,
    Topic::preference, Topic::belonging, Topic::event, Topic::feeling, Topic::other};

bool is_a_being(EntitySort sort) {
  return sort == EntitySort::person || sort == EntitySort::animal;
}

/// One fact for each of those to whom the speaker has an edge.
void add_relations(const FactStock& stock, SubjectIndex speaker, const FactList& current,
                   PageComposer& page) {
  const auto edge_in = [&](const StockedFact& fact) {
    return std::ranges::find_if(fact.edges, [&](const StockedEdge& edge) {
      // An edge to a common noun says no more than its sentence does.
      return edge.from == speaker && edge.to != speaker &&
             std::ranges::contains(fact.subjects, edge.to);
    });
  };
  std::map<SubjectIndex, FactList> ends;
  for (const FactIndex index : current) {
    const StockedFact& fact = stock.facts[index];
    if (const auto edge = edge_in(fact); edge != fact.edges.end()) ends[edge->to].push_back(index);
  }
  std::vector<FactGroup> groups;
  groups.reserve(ends.size());
  for (auto& [end, facts] : ends) groups.push_back({end, std::move(facts)});
  std::ranges::stable_sort(groups, std::greater(), [&](const FactGroup& group) {
    const StockedSubject& end = stock.subjects[group.subject];
    return std::pair(is_a_being(end.subject.entity), end.named_in.size());
  });
  std::vector<PageEntry> entries;
  for (const FactGroup& group : groups | std::views::take(kRelations)) {
    for (const FactIndex index : page.pick(group.facts, 1)) {
      const StockedFact& fact = stock.facts[index];
      entries.push_back({fact.id, static_cast<std::size_t>(edge_in(fact) - fact.edges.begin())});
    }
  }
  page.add(SectionRole::relations, std::move(entries));
}

void add_themes(const FactStock& stock, const FactList& current, PageComposer& page) {
  std::vector<PageEntry> entries;
  std::set<FactIndex> covered;
  for (const auto& [subject, facts] : by_theme(stock, current, 3)) {
    if (entries.size() == kThemes) break;
    // A theme that mostly comes up with an earlier one is that one again.
    const auto known =
        std::ranges::count_if(facts, [&](FactIndex fact) { return covered.contains(fact); });
    if (known * 2 > std::ssize(facts)) continue;
    covered.insert_range(facts);
    for (const FactIndex fact : page.pick(facts, 1))
      entries.push_back({stock.facts[fact].id, stock.facts[fact].place_of(subject)});
  }
  page.add(SectionRole::themes, std::move(entries));
}

void plan_speaker(const FactStock& stock, SubjectIndex index, std::vector<PlannedPage>& pages) {
  const StockedSubject& speaker = stock.subjects[index];
  const bool is_owner = speaker.subject.sort == PageSort::profile;
  // A project's own page has what is not about the person.
  const FactList said = facts_where(stock, speaker.said, [](const StockedFact& fact) {
    return !fact.is_of_a_project || fact.topic != Topic::other;
  });
  const FactList current = with_status(stock, said, Status::current);
  const FactList telling = most_telling(stock, current);
  PageComposer page(stock, index, said.size());
  const auto add_topic = [&](Topic topic) {
    const FactList picked = page.pick(
        facts_where(stock, telling, [&](const StockedFact& fact) { return fact.topic == topic; }),
        is_owner ? kFactsOfAProfileTopic : kFactsOfATopic);
    page.add(SectionRole::topic, topic == Topic::event ? oldest_first(picked) : picked);
  };
  add_topic(kTopicOrder.front());
  add_relations(stock, index, current, page);
  add_themes(stock, current, page);
  for (const Topic topic : kTopicOrder | std::views::drop(1)) add_topic(topic);
  // What has no topic mostly just calls them by name.
  const FactList hearsay = facts_where(stock, speaker.named_in, [&](const StockedFact& fact) {
    return fact.status == Status::current &&
           (fact.topic != Topic::other || said.size() < kShortPage);
  });
  page.add(SectionRole::hearsay, page.pick(hearsay, kHearsay));
  page.add_doubts(said);
  page.finish(pages);
}

void plan_subject(const FactStock& stock, SubjectIndex index, std::vector<PlannedPage>& pages) {
  const StockedSubject& subject = stock.subjects[index];
  const FactList current = with_status(stock, subject.named_in, Status::current);
  PageComposer page(stock, index, subject.named_in.size());
  const std::vector<FactGroup> speakers = by_speaker(stock, current);
  if (current.size() <= kShortPage) {
    page.add(SectionRole::plain, page.pick(current, kShortPage));
  } else {
    page.add(SectionRole::highlights, page.pick(current, kHighlights));
    for (const FactGroup& speaker : speakers | std::views::take(kSpeakers)) {
      const bool is_alone = speakers.size() == 1;
      page.add(is_alone ? SectionRole::timeline : SectionRole::subject,
               oldest_first(page.pick(speaker.facts, is_alone ? kTimeline : kFactsOfASpeaker)));
    }
  }
  page.add_doubts(subject.named_in);
  page.finish(pages);
}

/// Whether a few facts all have a commoner subject too, whose page then says the same.
bool is_overshadowed(const FactStock& stock, SubjectIndex subject) {
  const FactList& facts = stock.subjects[subject].named_in;
  if (facts.size() > kShortPage) return false;
  return std::ranges::any_of(stock.facts[facts.front()].subjects, [&](SubjectIndex other) {
    const StockedSubject& rival = stock.subjects[other];
    return rival.said.empty() &&
           std::pair(rival.named_in.size(), other) > std::pair(facts.size(), subject) &&
           std::ranges::all_of(facts, [&](FactIndex fact) {
             return std::ranges::contains(stock.facts[fact].subjects, other);
           });
  });
}

bool is_worth_a_page(const FactStock& stock, SubjectIndex subject) {
  const StockedSubject& known = stock.subjects[subject];
  const FactList& facts = known.named_in;
  if (known.subject.sort == PageSort::concept_) {
    // Two occasions up to 100 facts, and one more for each power of ten.
    std::size_t occasions = 2;
    for (std::size_t size = kSmallMind; size < stock.facts.size(); size *= 10) ++occasions;
    return facts.size() >= 3 && stock.count_occasions(facts) >= occasions &&
           !is_overshadowed(stock, subject);
  }
  // A sister or a dog is worth a page from the first sentence.
  const bool is_related =
      is_a_being(known.subject.entity) && facts.size() == 1 &&
      std::ranges::contains(stock.facts[facts.front()].edges, subject, &StockedEdge::to);
  return facts.size() >= 2 || is_related;
}

}  // namespace

void plan_subject_pages(const FactStock& stock, std::vector<PlannedPage>& pages) {
  for (SubjectIndex index = 0; index < stock.subjects.size(); ++index) {
    const StockedSubject& subject = stock.subjects[index];
    if (!subject.said.empty() || subject.subject.sort == PageSort::profile) {
      plan_speaker(stock, index, pages);
    } else if (is_worth_a_page(stock, index)) {
      plan_subject(stock, index, pages);
    }
  }
}

}  // namespace keepstone
