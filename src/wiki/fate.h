#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "memory/items.h"

// What has become of a fact, as a page must tell it. Within a transaction.

namespace keepstone {

enum class Fate : std::uint8_t {
  standing,
  /// It was true, and is no longer.
  replaced,
  /// Another fact says the same, and stands for it.
  repeated,
  /// The owner has said that it was never true.
  corrected,
};

struct FactFate {
  Fate fate = Fate::standing;
  /// The fact that took its place, if that may be on a page.
  std::optional<Item> heir;
};

/// Reads the facts that may be on a page: those that a scope sees, less the restricted, the flagged
/// and the deprecated.
class PageFacts {
 public:
  PageFacts(Store& store, Scope scope, Task& task)
      : store_(&store), items_(store, scope.for_a_model()), task_(&task) {}

  /// Any kind of item. Nothing if it is erased, damaged or hidden.
  [[nodiscard]] Result<std::optional<Item>> find(const Id& id) const;
  [[nodiscard]] Result<std::optional<Item>> at(Position position) const;
  [[nodiscard]] Result<std::optional<Item>> load(const ItemRow& row) const;
  /// Oldest first.
  [[nodiscard]] Result<std::vector<ItemRow>> rows() const;

  [[nodiscard]] Result<FactFate> fate_of(const Item& fact) const;
  /// The fact that now speaks for this one: itself, unless it was repeated or corrected. Nothing if
  /// that is hidden.
  [[nodiscard]] Result<std::optional<Item>> spokesman_of(Item fact) const;
  /// The fact itself and those that it stands for, up to a few dozen.
  [[nodiscard]] Result<std::vector<Item>> with_repeats(const Item& fact) const;
  /// What those rest on. A fact that somebody stated is its own source.
  [[nodiscard]] Result<std::vector<Id>> sources_of(const std::vector<Item>& repeats) const;

 private:
  Store* store_;
  Items items_;
  Task* task_;
};

}  // namespace keepstone
