#pragma once

#include <optional>
#include <set>
#include <vector>

#include "memory/mind.h"

namespace keepstone {

/// What the log holds of one origin.
struct Earlier {
  /// The newest event, if it has not been erased.
  std::optional<Event> kept;
  /// The newest event, if it has.
  std::optional<Id> erased;
  /// Known, but its body cannot be read, or in a dry run it would have been added just now.
  bool is_opaque = false;

  [[nodiscard]] bool is_known() const { return kept || erased || is_opaque; }
};

/// An import's side of the log: it looks origins up and adds events. With no recorder it only
/// pretends to add them, which makes a dry run take the same decisions as a real one.
class Ledger {
 public:
  explicit Ledger(Store& store) : store_(&store) {}

  /// For the transaction at hand.
  void use(Recorder* recorder) {
    recorder_ = recorder;
    readmission_.reset();
  }

  [[nodiscard]] Result<Earlier> with_origin(const Origin& origin) const;
  /// The origins of the events that carry this alias, newest first.
  [[nodiscard]] Result<std::vector<Origin>> known_as(const Origin& alias) const;

  /// `readmits` is the erased event whose origin the draft takes up again, on the owner's word.
  [[nodiscard]] Result<Id> add(Draft draft, const std::optional<Id>& readmits,
                               const Analysis* ready = nullptr);

  /// From now on, `place` is an alias of the erased event too.
  [[nodiscard]] Result<void> note_sighting(const Id& erased, const Origin& place);

 private:
  Store* store_;
  Recorder* recorder_ = nullptr;
  std::optional<Id> readmission_;
  std::set<Origin> pretended_;
};

}  // namespace keepstone
