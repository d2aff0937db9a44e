#include <algorithm>
#include <map>
#include <ranges>

#include "wiki/plan.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostOfADay = 120;
constexpr std::size_t kSpeakersOfPeriod = 6;
constexpr std::size_t kThemesOfAWeek = 4;
constexpr std::size_t kFactsOfATheme = 3;
constexpr std::size_t kHighlightsOfAWeek = 5;
constexpr std::size_t kFactsOfAMonth = 12;
constexpr std::size_t kFeelings = 3;

struct Stretch {
  PageSubject subject;
  FactList facts;
  std::size_t days = 0;
};

bool is_felt(const StockedFact& fact) { return fact.topic == Topic::feeling; }

/// A day has all that was said on it, so that a fact which no other page has room for is here.
void plan_day(const FactStock& stock, const Stretch& day, PageComposer& page) {
  const FactList kept = PageComposer(stock, day.subject, 0).pick_any(day.facts, kMostOfADay);
  const std::vector<FactGroup> speakers =
      by_speaker(stock, facts_where(stock, kept, std::not_fn(is_felt)));
  for (const FactGroup& speaker : speakers) {
    page.add(speakers.size() == 1 ? SectionRole::plain : SectionRole::subject,
             page.pick_any(speaker.facts, kMostOfADay));
  }
  page.add(SectionRole::felt, oldest_first(page.pick_any(kept, kMostOfADay)));
}

void add_feelings(const FactStock& stock, const Stretch& stretch, PageComposer& page) {
  page.add(SectionRole::felt,
           oldest_first(page.pick(facts_where(stock, stretch.facts, is_felt), kFeelings)));
}

void plan_week(const FactStock& stock, const Stretch& week, PageComposer& page) {
  if (week.days < 2) return;
  const FactList told = facts_where(stock, week.facts, std::not_fn(is_felt));
  std::size_t themes = 0;
  for (const auto& [subject, facts] : by_theme(stock, told, 2)) {
    if (themes == kThemesOfAWeek) break;
    const FactList picked = oldest_first(page.pick_at_least(2, facts, kFactsOfATheme));
    page.add(SectionRole::subject, picked, subject);
    if (!picked.empty()) ++themes;
  }
  page.add(SectionRole::highlights,
           oldest_first(page.pick(most_telling(stock, told), kHighlightsOfAWeek)));
  add_feelings(stock, week, page);
}

/// The owner's story comes first. Each is told in the order of time.
void plan_month(const FactStock& stock, const Stretch& month, PageComposer& page) {
  if (month.facts.size() < 2) return;
  std::vector<FactGroup> speakers =
      by_speaker(stock, facts_where(stock, month.facts, std::not_fn(is_felt)));
  std::ranges::stable_sort(speakers, {}, [&](const FactGroup& speaker) {
    return stock.subjects[speaker.subject].subject.sort;
  });
  const std::size_t share = kFactsOfAMonth / std::clamp<std::size_t>(speakers.size(), 1, 4);
  for (const FactGroup& speaker : speakers | std::views::take(kSpeakersOfPeriod)) {
    page.add(speakers.size() == 1 ? SectionRole::plain : SectionRole::subject,
             oldest_first(page.pick(most_telling(stock, speaker.facts), share)));
  }
  add_feelings(stock, month, page);
}

}  // namespace

void plan_calendar_pages(const FactStock& stock, std::vector<PlannedPage>& pages) {
  std::map<Time, FactList> days;
  for (FactIndex fact = 0; fact < stock.facts.size(); ++fact) {
    if (const auto time = stock.facts[fact].time) {
      const Time wall_clock = to_wall_clock(*time);
      days[wall_clock - (((wall_clock % kDay) + kDay) % kDay)].push_back(fact);
    }
  }
  for (const auto& [sort, plan] :
       {std::pair(PageSort::day, &plan_day), std::pair(PageSort::week, &plan_week),
        std::pair(PageSort::month, &plan_month)}) {
    std::map<std::int64_t, Stretch> stretches;
    for (const FactList& facts : std::views::values(days)) {
      CalendarPage period = calendar_page(sort, stock.facts[facts.front()].time.value_or(0));
      Stretch& stretch = stretches[period.first_day];
      stretch.subject = std::move(period.subject);
      stretch.facts.append_range(facts);
      ++stretch.days;
    }
    for (const Stretch& stretch : std::views::values(stretches)) {
      PageComposer page(stock, stretch.subject, stretch.facts.size());
      plan(stock, stretch, page);
      page.finish(pages);
    }
  }
}

}  // namespace keepstone
