#include "wiki/subjects.h"

#include <chrono>

#include "base/text.h"

namespace keepstone {
namespace {

using std::chrono::days;
using std::chrono::sys_days;
using std::chrono::year_month_day;

constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});
constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});

sys_days local_day(Time time) {
  return sys_days(std::chrono::floor<days>(std::chrono::milliseconds(to_wall_clock(time))));
}

std::string spoken_month(const year_month_day& date) {
  return fmt("{} {}", kMonths[unsigned{date.month()} - 1], int{date.year()});
}

std::string spoken_day(const year_month_day& date) {
  return fmt("{} {}", unsigned{date.day()}, spoken_month(date));
}

}  // namespace

std::string folded_name(std::string_view name) { return collapse_space(fold_accents(name)); }

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

std::string PageSubject::key() const {
  return fmt("{}:{}", kPageSortNames[std::to_underlying(sort)], folded_name(name));
}

PageSubject subject_named(std::string_view name, const Id& fact, const Entities& entities,
                          std::string_view owner_name) {
  PageSubject subject{.written = std::string(name)};
  if (name.empty()) return subject;
  std::string chief = entities.resolve(name, fact);
  if (!owner_name.empty() && folded_name(chief) == folded_name(entities.resolve(owner_name)))
    return subject;
  subject.sort = PageSort::entity;
  subject.name = std::move(chief);
  return subject;
}

std::vector<PageSubject> subjects_of(const Item& fact, const Entities& entities,
                                     std::string_view owner_name) {
  const Annotation annotation = annotation_of(fact.body);
  std::vector<PageSubject> subjects;
  const auto add = [&](std::string_view name, EntitySort sort) {
    subjects.push_back(subject_named(name, fact.id(), entities, owner_name));
    subjects.back().entity = sort;
  };
  add(speaker_of(fact.body), EntitySort::person);
  for (const Mention& mention : annotation.mentions) add(mention.name, mention.sort);
  for (const std::string& noun : annotation.concepts)
    subjects.push_back({PageSort::concept_, capitalised(noun), noun, EntitySort::thing});
  if (!fact.body.project.empty()) add(fact.body.project, EntitySort::project);
  return subjects;
}

CalendarPage calendar_page(PageSort sort, Time time) {
  const sys_days day = local_day(time);
  const year_month_day date(day);
  const std::chrono::weekday weekday(day);
  const std::string month = fmt("{:04}-{:02}", int{date.year()}, unsigned{date.month()});
  const auto page = [&](std::string name, std::string title, sys_days first, sys_days last) {
    return CalendarPage{{sort, std::move(name)},
                        std::move(title),
                        first.time_since_epoch().count(),
                        last.time_since_epoch().count()};
  };
  if (sort == PageSort::month) {
    const auto whole = date.year() / date.month();
    return page(month, spoken_month(date), whole / 1, whole / std::chrono::last);
  }
  if (sort == PageSort::week) {
    // By ISO 8601, a week starts on Monday and belongs to the year of its Thursday.
    const sys_days monday = day - (weekday - std::chrono::Monday);
    const sys_days thursday = monday + days(3);
    const std::chrono::year year = year_month_day(thursday).year();
    const auto number = ((thursday - sys_days(year / 1 / 1)).count() / 7) + 1;
    return page(fmt("{:04}-W{:02}", int{year}, number), "Week of " + spoken_day(monday), monday,
                monday + days(6));
  }
  return page(fmt("{}-{:02}", month, unsigned{date.day()}),
              fmt("{} {}", kWeekdays[weekday.c_encoding()], spoken_day(date)), day, day);
}

std::string spoken_date(Time time) { return spoken_day(local_day(time)); }

}  // namespace keepstone
