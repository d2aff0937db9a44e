#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "memory/annotation.h"
#include "memory/items.h"

namespace keepstone {

/// What the graph needs of a fact's event, which never changes.
struct FactSketch {
  Id id;
  /// When it became true, or else when it was stored.
  Time start = 0;
  Time recorded_at = 0;
  std::string speaker;
  std::vector<Mention> mentions;
  std::vector<Edge> edges;
};

struct SketchedFact {
  ItemRow row;
  std::shared_ptr<const FactSketch> sketch;

  /// False for a repeat that its twin stands for, and for a fact that was corrected.
  [[nodiscard]] bool was_ever_true() const {
    return row.status != Status::superseded || row.valid_to > sketch->start;
  }
};

/// Saves reading every fact's body for each question about the graph. Which facts there are, and
/// who may see them, is asked of the views each time. Safe to share between threads.
class FactSketches {
 public:
  /// Every fact that the scope sees, replaced ones too, oldest first. Within a transaction.
  [[nodiscard]] Result<std::vector<SketchedFact>> all(Store& store, Scope scope, Task& task);

  /// The same for some rows, which `items` gave.
  [[nodiscard]] Result<std::vector<SketchedFact>> of(const std::vector<ItemRow>& rows,
                                                     const Items& items, Task& task);

  /// Drops from memory the sketches of passages `first` to `last`.
  void forget(PassageNumber first, PassageNumber last);

 private:
  std::mutex mutex_;
  std::unordered_map<Position, SketchedFact> kept_;
};

}  // namespace keepstone
