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

namespace keepstone {

/// Raise it when a view's tables, or how text is split into passages or terms, change. A mind with
/// older views is rebuilt when it is opened.
inline constexpr std::int64_t kCurrentViewsVersion = 6;

/// Keeps the views in step with the log, inside one write transaction. The views hold no text:
/// only positions, times, and tags in place of words and names.
class ViewWriter {
 public:
  [[nodiscard]] static Result<ViewWriter> open(Store& store);

  /// The one way that an event reaches the views, when it is new and when it is replayed.
  /// `ready` is its body's analysis, if that has been made already.
  [[nodiscard]] Result<void> apply(const Event& event, const Analysis* ready = nullptr);

  /// Writes what was gathered in memory. Call it before the commit.
  [[nodiscard]] Result<void> flush();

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

  explicit ViewWriter(Store& store) : store_(&store) {}

  [[nodiscard]] Result<void> follow(const Event& event, const Ref& ref);
  [[nodiscard]] Result<void> add_item(const Event& event, const Body& body, Kind kind,
                                      const Analysis& analysis);
  [[nodiscard]] Result<bool> repeats_an_item(const Event& event) const;
  [[nodiscard]] Result<void> reclassify(const Id& id, Privacy privacy);
  [[nodiscard]] Result<void> erase(const Id& id);
  [[nodiscard]] Result<void> drop_item(Position position);
  std::optional<Tag> join_group(Group sort, std::string_view id, std::string_view alias);
  [[nodiscard]] Result<void> flush_erasures();

  Store* store_;
  PassageNumber flushed_passage_ = 0;
  PassageNumber last_passage_ = 0;
  SegmentBuilder segment_;
  std::vector<PassageNumber> erased_passages_;
  std::array<Tally, kKindNames.size()> tallies_{};
  std::map<Tag, GroupGrowth> groups_;
};

/// Drops every view and replays the log, inside the caller's write transaction. Vectors are left
/// for the embedder to make again. A damaged event is left out, with a notice.
[[nodiscard]] Result<void> rebuild_views(Store& store, Task& task);

}  // namespace keepstone
