#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wiki/fate.h"
#include "wiki/subjects.h"

// All that pages are planned from, with no text but names.

namespace keepstone {

/// Places in `FactStock::facts` and `FactStock::subjects`.
using FactIndex = std::size_t;
using SubjectIndex = std::size_t;

struct StockedEdge {
  SubjectIndex from = 0;
  SubjectIndex to = 0;
};

struct StockedFact {
  Id id;
  std::optional<Time> time;
  Status status = Status::current;
  Topic topic = Topic::other;
  /// Its salience, raised by its importance and by each repeat. It does not depend on the clock, so
  /// the same facts always give the same pages.
  int weight = 0;
  /// Tells the conversations, and the days of one, apart.
  Tag occasion = 0;
  bool is_of_a_project = false;
  /// As `subjects_of` lists them.
  std::vector<SubjectIndex> subjects;
  std::vector<StockedEdge> edges;
  /// In rising order.
  std::vector<Tag> terms;
  /// The fact that stands for its history, or for its dispute: the same for all that are in it.
  FactIndex family = 0;

  [[nodiscard]] SubjectIndex speaker() const { return subjects.front(); }
  [[nodiscard]] std::size_t place_of(SubjectIndex subject) const;
};

struct StockedSubject {
  PageSubject subject;
  std::vector<FactIndex> said;
  /// What mentions it, and was not said by it.
  std::vector<FactIndex> named_in;
  /// How many of those spell a concept with an s after it, and how many without.
  std::size_t plurals = 0;
  std::size_t singulars = 0;

  [[nodiscard]] bool is_mostly_plural() const { return plurals > singulars; }
};

struct FactStock {
  /// Oldest first, without repeats and corrected facts.
  std::vector<StockedFact> facts;
  std::vector<StockedSubject> subjects;

  /// Within a transaction.
  [[nodiscard]] static Result<FactStock> take(Store& store, const Entities& entities,
                                              std::string_view owner_name, Task& task);

  [[nodiscard]] std::size_t count_occasions(const std::vector<FactIndex>& among) const;
};

}  // namespace keepstone
