#include "memory/timeline.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace keepstone {
namespace {

Result<Rows> timeline_rows(const Items& items, std::string_view columns, Filter filter) {
  filter.without_old_versions = true;
  return items.filtered(columns, filter.kind ? "" : "AND kind <= ?11", filter,
                        std::to_underlying(Kind::document));
}

/// Gives the day that `--since` and `--until` would find a time under. Around a change of the
/// clocks at midnight, that is not always the day that the clock showed.
class Calendar {
 public:
  Day day_holding(Time time) {
    if (time >= start_ && time < end_) return day_;
    day_ = day_of(time);
    if (time < midnight_of(day_)) --day_;
    if (time >= midnight_of(day_ + 1)) ++day_;
    start_ = midnight_of(day_);
    end_ = midnight_of(day_ + 1);
    return day_;
  }

 private:
  Time midnight_of(Day day) {
    const auto [known, is_new] = midnights_.try_emplace(day);
    if (is_new) known->second = from_wall_clock(day * kDay);
    return known->second;
  }

  std::unordered_map<Day, Time> midnights_;
  /// The last answer, and the times that it holds for.
  Day day_ = 0;
  Time start_ = 0;
  Time end_ = 0;
};

/// The views hold only the tag of a source or a project, so its name is read from an item.
struct TagTally {
  std::int64_t items = 0;
  std::vector<Position> samples;

  void add(Position position) {
    constexpr std::size_t kSamplesInCaseOfDamage = 3;
    ++items;
    if (samples.size() < kSamplesInCaseOfDamage) samples.push_back(position);
  }

  [[nodiscard]] Result<Body> body(const Items& reader, Task& task) const {
    for (const Position position : samples) {
      const auto row = TRY(reader.at(position));
      if (!row) continue;
      if (auto item = TRY(reader.load_if_whole(*row, task, Titled::no)))
        return std::move(item->body);
    }
    return Body{};
  }
};

}  // namespace

Result<Activity> activity_of(Store& store, Scope scope, Filter filter, Task& task) {
  const Items items(store, scope);
  Activity activity;
  Calendar calendar;
  std::map<std::pair<Day, Tag>, std::int64_t> days;
  std::unordered_map<Tag, TagTally> sources;
  std::unordered_map<Tag, TagTally> projects;
  Rows rows =
      TRY(timeline_rows(items, "position, occurred_at, source, project", std::move(filter)));
  while (TRY(rows.next())) {
    const Position position = rows.integer(0);
    const Tag source = rows.integer(2);
    ++activity.total;
    sources[source].add(position);
    projects[rows.integer(3)].add(position);
    if (const auto time = rows.maybe_integer(1)) {
      ++days[{calendar.day_holding(*time), source}];
    } else {
      ++activity.undated;
    }
  }
  std::unordered_map<Tag, std::string> source_names;
  for (const auto& [tag, tally] : sources) {
    source_names[tag] = TRY(tally.body(items, task)).field(field::kSource);
    activity.sources[source_names[tag]] += tally.items;
  }
  for (const auto& [tag, tally] : projects)
    activity.projects[TRY(tally.body(items, task)).project] += tally.items;
  for (const auto& [key, count] : days) activity.days[key.first][source_names[key.second]] += count;
  return activity;
}

Result<std::vector<ConversationPart>> conversations_of(Store& store, Scope scope, Filter filter) {
  using Moment = std::pair<Time, std::int64_t>;
  struct Gathered {
    ConversationPart part;
    Moment earliest{INT64_MAX, 0};
    Moment latest{INT64_MIN, 0};
  };
  std::vector<Gathered> all;
  std::unordered_map<Tag, std::size_t> places;
  const Items items(store, scope);
  Rows rows = TRY(timeline_rows(items, "position, occurred_at, sort_time, clock, conversation",
                                std::move(filter)));
  while (TRY(rows.next())) {
    const auto conversation = rows.maybe_integer(4);
    const std::size_t place =
        conversation ? places.try_emplace(*conversation, all.size()).first->second : all.size();
    if (place == all.size()) all.emplace_back();
    auto& [part, earliest, latest] = all[place];
    const Moment moment{rows.integer(2), rows.integer(3)};
    ++part.items;
    if (moment < earliest) part.first = rows.integer(0);
    earliest = std::min(earliest, moment);
    latest = std::max(latest, moment);
    if (const auto time = rows.maybe_integer(1)) {
      part.first_at = std::min(part.first_at.value_or(*time), *time);
      part.last_at = std::max(part.last_at, time);
    }
  }
  std::ranges::sort(all, std::greater(), [](const Gathered& each) {
    return std::tuple(each.part.last_at.value_or(each.latest.first), each.latest.second,
                      each.part.first);
  });
  return all | std::views::transform(&Gathered::part) | std::ranges::to<std::vector>();
}

}  // namespace keepstone
