#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "wiki/layout.h"
#include "wiki/stock.h"

namespace keepstone {

using FactList = std::vector<FactIndex>;

/// Facts that have a subject in common.
struct FactGroup {
  SubjectIndex subject = 0;
  FactList facts;
};

struct PlannedPage {
  PageSubject subject;
  std::vector<PageSection> sections;
  /// Its weightiest facts that are current, and how many it had to choose from.
  std::vector<Id> chief;
  std::size_t size = 0;
  std::int64_t part = 0;
  bool is_plural = false;
};

/// Fills one page, section by section. A fact goes on it once at most.
class PageComposer {
 public:
  PageComposer(const FactStock& stock, PageSubject subject, std::size_t size)
      : stock_(&stock), page_{.subject = std::move(subject), .size = size} {}
  PageComposer(const FactStock& stock, SubjectIndex subject, std::size_t size)
      : PageComposer(stock, stock.subjects[subject].subject, size) {
    own_subject_ = subject;
    page_.is_plural = stock.subjects[subject].is_mostly_plural();
  }

  /// Takes up to `most` facts, the weightiest first, for variety too. It passes over any that says
  /// nearly what the page says already.
  [[nodiscard]] FactList pick(FactList from, std::size_t most);
  /// The same, but nothing unless there are `least`.
  [[nodiscard]] FactList pick_at_least(std::size_t least, FactList from, std::size_t most);
  /// Takes up to `most` that are not on the page, however alike they are.
  [[nodiscard]] FactList pick_any(FactList from, std::size_t most);

  void add(SectionRole role, std::vector<PageEntry> entries);
  /// Their speaker is what they are about, unless `about` is given.
  void add(SectionRole role, const FactList& facts, std::optional<SubjectIndex> about = {});
  /// What is contested, and what is no longer true.
  void add_doubts(const FactList& from);

  /// Adds the page to `pages`, unless it is empty.
  void finish(std::vector<PlannedPage>& pages);

 private:
  [[nodiscard]] FactList by_weight(FactList facts, std::size_t most) const;
  [[nodiscard]] bool is_said_already(FactIndex fact) const;
  /// What it loses in weight for going over ground that the page has covered.
  [[nodiscard]] int staleness(FactIndex index) const;

  const FactStock* stock_;
  std::optional<SubjectIndex> own_subject_;
  PlannedPage page_;
  FactList taken_;
};

[[nodiscard]] FactList facts_where(const FactStock& stock, const FactList& from,
                                   const std::function<bool(const StockedFact&)>& is_wanted);
[[nodiscard]] FactList with_status(const FactStock& stock, const FactList& from, Status status);
/// Without the slight ones, if there are plenty of others.
[[nodiscard]] FactList most_telling(const FactStock& stock, const FactList& from);
[[nodiscard]] FactList oldest_first(FactList facts);

/// The largest group first.
[[nodiscard]] std::vector<FactGroup> by_speaker(const FactStock& stock, const FactList& from);
/// The subjects, other than speakers, that these facts have on at least `least` occasions. The
/// weightiest first.
[[nodiscard]] std::vector<FactGroup> by_theme(const FactStock& stock, const FactList& from,
                                              std::size_t least);

}  // namespace keepstone
