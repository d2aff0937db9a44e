#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/annotation.h"
#include "memory/entities.h"

// What a page can be about, and what it is then called.

namespace keepstone {

/// In the order of a listing, which is also who gets a name that two pages want.
enum class PageSort : std::uint8_t {
  profile,
  synthesis,
  month,
  week,
  day,
  entity,
  concept_,
  overflow,
  own,
};

/// Indexed by `PageSort`. They are stored.
inline constexpr std::array<std::string_view, 9> kPageSortNames = {
    "profile", "synthesis", "month", "week", "day", "entity", "concept", "overflow", "own"};

inline constexpr std::string_view kProfilePage = "Profile";
inline constexpr std::string_view kChangesPage = "What changed";
inline constexpr std::string_view kDisputesPage = "What is contested";
inline constexpr std::string_view kSharedPage = "Common ground";
inline constexpr std::string_view kTogetherPage = "What goes together";
inline constexpr std::array kSynthesisPages = {kChangesPage, kDisputesPage, kSharedPage,
                                               kTogetherPage};

struct PageSubject {
  PageSort sort = PageSort::profile;
  std::string name{kProfilePage};
  /// As the fact spells it.
  std::string written;
  EntitySort entity = EntitySort::person;

  /// The same for every spelling. Its tag is how a layout names its page.
  [[nodiscard]] std::string key() const;
};

/// The chief name of whoever or whatever `name` means in this fact. The owner, by name or by an
/// empty one, is the profile.
[[nodiscard]] PageSubject subject_named(std::string_view name, const Id& fact,
                                        const Entities& entities, std::string_view owner_name);

/// Its speaker, then its mentions, its concepts and its project. Layouts store places in this list.
[[nodiscard]] std::vector<PageSubject> subjects_of(const Item& fact, const Entities& entities,
                                                   std::string_view owner_name);

/// The day, week or month that holds a time in the owner's zone.
struct CalendarPage {
  /// "2026-03-04", "2026-W10" or "2026-03".
  PageSubject subject;
  /// "Wednesday 4 March 2026", "Week of 2 March 2026" or "March 2026".
  std::string title;
  /// Its first and last days, counted from 1970.
  std::int64_t first_day = 0;
  std::int64_t last_day = 0;
};

[[nodiscard]] CalendarPage calendar_page(PageSort sort, Time time);

/// "4 March 2026", in the owner's zone.
[[nodiscard]] std::string spoken_date(Time time);

/// What names have in common if they differ only in case, accents or spacing.
[[nodiscard]] std::string folded_name(std::string_view name);

[[nodiscard]] std::string capitalised(std::string text);

}  // namespace keepstone
