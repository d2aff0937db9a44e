#include "wiki/text_merge.h"

#include <algorithm>

#include "base/text.h"
#include "wiki/word_changes.h"

namespace keepstone {
namespace {

struct SideSplice {
  Splice splice;
  std::size_t side = 0;
};

bool has_the_words_of(std::string_view whole, std::string_view part) {
  return whole.contains(part) &&
         std::ranges::contains_subrange(words_and_marks(whole), words_and_marks(part));
}

bool run_together(const std::string& first, const std::string& second) {
  return words_and_marks(first + second).size() <
         words_and_marks(first).size() + words_and_marks(second).size();
}

std::string lines_of_both(const std::string& first, const std::string& second) {
  std::string both = first + '\n';
  std::size_t added = 0;
  for (const Splice& change : line_changes(first + '\n', second + '\n')) {
    both.insert(change.end + added, change.inserted);
    added += change.inserted.size();
  }
  both.pop_back();
  return both;
}

/// What two sides wrote in one place. Yjs alone would repeat what they share, and run the last word
/// of one into the first of the other.
std::string written_together(std::string first, std::string second, bool is_whole_text) {
  if (has_the_words_of(first, second)) return first;
  if (has_the_words_of(second, first)) return second;
  if (is_whole_text || (first.contains('\n') && second.contains('\n')))
    return lines_of_both(first, second);
  // Words stay on the line to which they were added.
  if (first.starts_with('\n') || second.ends_with('\n')) std::swap(first, second);
  const bool is_apart = first.ends_with(' ') || first.ends_with('\n') || !run_together("a", second);
  return first + (is_apart ? "" : " ") + second;
}

/// Takes in another side's splice, which overlaps `place` or begins at its end.
void take_in(Splice& place, const Splice& other, std::string_view ancestor) {
  const bool only_follows = other.begin == place.end && other.begin != place.begin &&
                            !run_together(place.inserted, other.inserted) &&
                            !has_the_words_of(place.inserted, other.inserted);
  const bool ends_in_a_deletion = (other.end > place.end ? other : place).inserted.empty();
  place.end = std::max(place.end, other.end);
  place.inserted = only_follows
                       ? place.inserted + other.inserted
                       : written_together(place.inserted, other.inserted, ancestor.empty());
  if (!ends_in_a_deletion || only_follows || place.inserted.empty()) return;
  // What was written inside deleted text must not join the next word or line.
  const char last = ancestor[place.end - 1];
  if ((last == '\n' || last == ' ') && place.inserted.back() != '\n' &&
      place.inserted.back() != last)
    place.inserted += last;
}

/// Between them, two sides may have deleted all that parted two words.
void keep_words_apart(Splice& place, std::string_view ancestor) {
  const std::string before(ByteRange{
      character_start(ancestor, place.begin - std::min<std::size_t>(place.begin, 1)), place.begin}
                               .of(ancestor));
  const std::string after(ancestor.substr(place.end, 4));
  if (run_together(before, place.inserted + after)) place.inserted.insert(0, " ");
  if (run_together(place.inserted, after)) place.inserted += ' ';
}

/// Each side's splices, with all that is written in one place given to the first side there.
std::vector<std::vector<Splice>> splices_by_side(std::string_view ancestor,
                                                 const std::vector<std::string_view>& sides) {
  std::vector<SideSplice> all;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (Splice& splice : word_changes(ancestor, well_formed(sides[side])))
      all.push_back({std::move(splice), side});
  }
  std::ranges::stable_sort(all, {}, [](const SideSplice& each) {
    return std::pair(each.splice.begin, each.splice.end > each.splice.begin);
  });
  std::vector<std::vector<Splice>> by_side(sides.size());
  for (std::size_t i = 0; i < all.size();) {
    auto& [place, side] = all[i];
    for (++i; i < all.size() && all[i].splice.begin <= place.end; ++i)
      take_in(place, all[i].splice, ancestor);
    keep_words_apart(place, ancestor);
    by_side[side].push_back(std::move(place));
  }
  return by_side;
}

}  // namespace

std::string merge_texts(std::string_view ancestor, const std::vector<std::string_view>& sides) {
  const std::string common = well_formed(ancestor);
  SharedText merged(0);
  merged.splice({{.inserted = common}});
  std::vector<SharedText> copies;
  for (const std::vector<Splice>& splices : splices_by_side(common, sides)) {
    SharedText& copy = copies.emplace_back(copies.size() + 1);
    copy.absorb(merged);
    copy.splice(splices);
  }
  for (const SharedText& copy : copies) merged.absorb(copy);
  return merged.text();
}

}  // namespace keepstone
