#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/task.h"
#include "memory/analysis.h"
#include "memory/groups.h"
#include "memory/item.h"
#include "memory/store.h"
#include "memory/versions.h"

namespace keepstone {

/// Raise it when a view's tables, or how text is split into passages or terms, change. A mind with
/// older views is rebuilt when it is opened.
inline constexpr std::int64_t kCurrentViewsVersion = 7;

/// Keeps the views in step with the log, inside one write transaction. The views hold no text:
/// only positions, times, and tags in place of words and names. They come out the same in any order
/// of events in which each follows those that its writer had seen.
class ViewWriter {
 public:
  [[nodiscard]] static Result<ViewWriter> open(Store& store);

  /// The one way that an event reaches the views, when it is new and when it is replayed.
  /// `ready` is its body's analysis, if that has been made already.
  [[nodiscard]] Result<void> apply(const Event& event, const Analysis* ready = nullptr);

  /// For an event that was applied without its body, and has it now.
  [[nodiscard]] Result<void> apply_body(const Event& event);
  /// For one whose body has just been erased or withheld.
  [[nodiscard]] Result<void> drop_body(Position position);

  /// Writes what was gathered in memory.
  [[nodiscard]] Result<void> flush();
  /// The same, and if a revocation or a lease has changed which earlier events count, makes the
  /// views again, keeping the vectors. Call it last, before the commit.
  [[nodiscard]] Result<void> finish(Task& task);

  /// Applies the whole log to empty views. A damaged event is left out, with a notice.
  [[nodiscard]] Result<void> replay(Task& task);

 private:
  struct Tally {
    std::int64_t items = 0;
    std::int64_t passages = 0;
  };
  struct GroupGrowth {
    Group sort{};
    std::string id;
    std::optional<Tag> alias;
    std::int64_t items = 0;
  };

  ViewWriter(Store& store, Roster roster) : store_(&store), roster_(std::move(roster)) {}

  [[nodiscard]] Result<void> set_aside(const Event& event, Authority why);
  [[nodiscard]] Result<void> follow(const Event& event, const Ref& ref);
  [[nodiscard]] Result<void> add_ref(const Event& event, const Ref& ref);
  [[nodiscard]] Result<void> add_non_item(const Event& event);
  [[nodiscard]] Result<void> reclassify(const Id& id, const Event& classification);
  [[nodiscard]] Result<void> erase(const Id& id);

  // In item_views.cpp.
  [[nodiscard]] Result<void> place_item(const Event& event, const Analysis* ready);
  [[nodiscard]] Result<std::optional<Position>> only_predecessor(const Event& event) const;
  [[nodiscard]] Result<void> settle_versions(const Envelope& envelope);
  [[nodiscard]] Result<void> show(const Version& version);
  [[nodiscard]] Result<void> add_item(const Event& event, const Analysis* ready);
  [[nodiscard]] Result<void> set_class(Position position, Privacy privacy);
  [[nodiscard]] Result<void> set_end(Position position, Kind kind, std::optional<Time> valid_to);
  /// Gives the passages that it had, which are still in the indexes.
  [[nodiscard]] Result<std::optional<PassageRange>> remove_row(Position position);
  void erase_passages(PassageRange passages);
  std::optional<Tag> join_group(Group sort, std::string_view id, std::string_view alias);
  [[nodiscard]] Result<void> flush_erasures();

  Store* store_;
  Roster roster_;
  bool has_new_roster_ = false;
  /// The newest event that the views reflect.
  Position applied_ = 0;
  /// Those that have lost a body, and whose other events may have to be shown.
  std::map<Origin, Envelope> unsettled_;
  /// By event: passages that are in the indexes already, and are its to take.
  std::map<Position, PassageRange> indexed_;
  PassageNumber flushed_passage_ = 0;
  PassageNumber last_passage_ = 0;
  SegmentBuilder segment_;
  std::vector<PassageNumber> erased_passages_;
  std::array<Tally, kKindNames.size()> tallies_{};
  std::map<Tag, GroupGrowth> groups_;
};

/// Drops every view and replays the log, inside the caller's write transaction. Vectors are left
/// for the embedder to make again.
[[nodiscard]] Result<void> rebuild_views(Store& store, Task& task);

}  // namespace keepstone
