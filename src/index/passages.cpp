#include "index/passages.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace keepstone {
namespace {

constexpr std::size_t kShortestCutPassage = kLongestPassage / 3;

struct Boundary {
  std::string_view text;
  /// How much of it stays with the passage before.
  std::size_t kept;
};

// From the best place to cut to the worst.
constexpr auto kBoundaries = std::to_array<Boundary>({{"\f", 1},
                                                      {"\n#", 1},
                                                      {"\n\n", 2},
                                                      {"\n\r\n", 3},
                                                      {"\n", 1},
                                                      {". ", 2},
                                                      {"。", 3},
                                                      {"? ", 2},
                                                      {"! ", 2},
                                                      {"？", 3},
                                                      {"！", 3},
                                                      {" ", 1},
                                                      {"，", 3},
                                                      {"、", 3},
                                                      {"\t", 1},
                                                      {",", 1}});

/// Where to end a passage that starts `rest`, which is too long to be one.
std::size_t cut_in(std::string_view rest) {
  // Leaves enough for the next passage too: a scrap of a sentence ranks too well for its length.
  const std::string_view window =
      rest.substr(0, std::min(kLongestPassage, rest.size() - kShortestCutPassage));
  for (const Boundary& boundary : kBoundaries) {
    const std::size_t found = window.substr(kShortestCutPassage).rfind(boundary.text);
    if (found != std::string_view::npos) return kShortestCutPassage + found + boundary.kept;
  }
  return std::max(character_start(rest, window.size()), kShortestCutPassage);
}

}  // namespace

std::vector<ByteRange> split_passages(std::string_view text) {
  std::vector<ByteRange> passages;
  std::size_t begin = 0;
  while (text.size() - begin > kLongestPassage) {
    passages.push_back({begin, begin + cut_in(text.substr(begin))});
    begin = passages.back().end;
  }
  passages.push_back({begin, text.size()});
  return passages;
}

void keep_best(std::vector<Scored>& scored, std::size_t count) {
  count = std::min(count, scored.size());
  const auto is_better = [](const Scored& a, const Scored& b) {
    return a.score != b.score ? a.score > b.score : a.passage < b.passage;
  };
  std::ranges::nth_element(scored, scored.begin() + static_cast<std::ptrdiff_t>(count), is_better);
  scored.resize(count);
  std::ranges::sort(scored, is_better);
}

void PassageFilter::admit(PassageNumber first, std::int64_t count) {
  const auto end = static_cast<std::size_t>(first + count);
  if (words_.size() <= end / 64) words_.resize((end / 64) + 1);
  for (auto at = static_cast<std::size_t>(first); at < end; ++at)
    words_[at / 64] |= std::uint64_t{1} << (at % 64);
}

bool PassageFilter::admits_any(PassageNumber first, std::int64_t count) const {
  const auto words = words_ | std::views::drop(first / 64) | std::views::take(count / 64);
  return admits_all_ || std::ranges::any_of(words, std::identity());
}

}  // namespace keepstone
