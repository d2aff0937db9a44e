#include "wiki/navigation.h"

#include <algorithm>
#include <span>

#include "wiki/markup.h"

namespace keepstone {
namespace {

/// Those of the calendar are in the order of time, since their names are.
std::span<const WikiPage> pages_of(const Wiki& wiki, PageSort sort) {
  return std::ranges::equal_range(wiki.pages(), sort, {},
                                  [](const WikiPage& page) { return page.subject.sort; });
}

std::span<const WikiPage> overlapping(const Wiki& wiki, PageSort sort, const WikiPage& period) {
  const std::span<const WikiPage> all = pages_of(wiki, sort);
  const auto first = std::ranges::lower_bound(all, period.first_day, {}, &WikiPage::last_day);
  return {first,
          std::ranges::upper_bound(first, all.end(), period.last_day, {}, &WikiPage::first_day)};
}

}  // namespace

std::vector<std::string> navigation_of(const Wiki& wiki, const WikiPage& page) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view label,
                       std::initializer_list<std::span<const WikiPage>> groups) {
    std::vector<std::string> links;
    for (const std::span<const WikiPage> group : groups) {
      for (const WikiPage& other : group) {
        const bool is_day = other.subject.sort == PageSort::day;
        links.push_back(wiki_link(other.name, is_day ? other.name : other.title));
      }
    }
    if (!links.empty()) lines.push_back(fmt("{}{}: {}", kSignpost, label, join(links, " · ")));
  };
  const PageSort sort = page.subject.sort;
  if (sort == PageSort::profile) {
    const std::span<const WikiPage> months = pages_of(wiki, PageSort::month);
    add("See also", {pages_of(wiki, PageSort::synthesis),
                     months.last(std::min<std::size_t>(months.size(), 3))});
  } else if (sort == PageSort::day) {
    add("Part of",
        {overlapping(wiki, PageSort::week, page), overlapping(wiki, PageSort::month, page)});
  } else if (sort == PageSort::week) {
    add("Days", {overlapping(wiki, PageSort::day, page)});
    add("Part of", {overlapping(wiki, PageSort::month, page)});
  } else if (sort == PageSort::month) {
    add("Weeks", {overlapping(wiki, PageSort::week, page)});
    add("Days", {overlapping(wiki, PageSort::day, page)});
    const std::span<const WikiPage> months = pages_of(wiki, sort);
    const auto place = static_cast<std::size_t>(&page - months.data());
    if (place > 0) add("Before", {months.subspan(place - 1, 1)});
    if (place + 1 < months.size()) add("After", {months.subspan(place + 1, 1)});
  }
  return lines;
}

}  // namespace keepstone
