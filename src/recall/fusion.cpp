#include "recall/fusion.h"

#include <algorithm>
#include <unordered_map>

namespace keepstone {

std::vector<Candidate> fuse(std::span<const std::vector<Candidate>> rankings) {
  constexpr double kRankOffset = 60;
  std::vector<Candidate> fused;
  std::unordered_map<Position, std::size_t> places;
  for (const std::vector<Candidate>& ranking : rankings) {
    double rank = 0;
    for (const Candidate& candidate : ranking) {
      const auto [place, is_new] = places.try_emplace(candidate.row.position, fused.size());
      if (is_new) fused.push_back({candidate.row, candidate.passage});
      fused[place->second].score += 1 / (kRankOffset + ++rank);
    }
  }
  std::ranges::stable_sort(fused, std::greater(), &Candidate::score);
  return fused;
}

}  // namespace keepstone
