#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "base/text_map.h"
#include "memory/items.h"

namespace keepstone {

struct CountedWord {
  /// As it is most often written.
  std::string spelling;
  /// In all its spellings.
  std::int64_t count = 0;
};

/// The words of a mind's newest items, which the keyword index cannot give since it holds hashes.
/// They are in memory only. Safe to share between threads; each call is within a transaction, and
/// first catches up from the change feed, so an erased word is never given.
class Vocabulary {
 public:
  /// What one reading takes in, from the newest item back.
  struct Limits {
    std::int64_t items = 150'000;
    std::int64_t bytes = 32'000'000;
    std::size_t spellings = 200'000;
  };

  Vocabulary() = default;
  explicit Vocabulary(Limits limits) : limits_(limits) {}

  /// The commonest word that starts so, whatever the case and accents; of equals, the first in
  /// the alphabet. `scope` must be one of the owner's two.
  [[nodiscard]] Result<std::optional<CountedWord>> commonest(Store& store, Scope scope,
                                                             std::string_view start);

  /// Lets go of erased words now, rather than at the next use, unless another thread is at work.
  void drop_if_stale(Store& store);

  /// How many spellings are in memory.
  [[nodiscard]] std::size_t size();

 private:
  struct Tally {
    std::string folded;
    std::int64_t open = 0;
    std::int64_t restricted = 0;
  };

  struct Contents {
    /// By spelling.
    TextMap<Tally> words;
    /// The first passages of the items that were restricted when they were read.
    std::unordered_set<PassageNumber> restricted;
    PassageNumber last_passage = 0;
    /// The last change that all this reflects.
    std::optional<std::int64_t> seen_change;
  };

  [[nodiscard]] Result<bool> is_stale(Store& store) const;
  [[nodiscard]] Result<void> catch_up(Store& store);
  [[nodiscard]] Result<void> read_new_items(Store& store);
  void count_words(Analyzer& analyzer, std::string_view text, bool is_restricted, std::size_t most);

  Limits limits_;
  std::mutex mutex_;
  Contents held_;
};

}  // namespace keepstone
