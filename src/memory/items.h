#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/scope.h"
#include "base/task.h"
#include "memory/item.h"
#include "memory/store.h"

namespace keepstone {

/// Which items are wanted. An empty string or an absent value means any.
struct Filter {
  std::optional<Kind> kind;
  std::string project;
  std::string source;
  /// Full ids, from `resolve_group`.
  std::string import_run;
  std::string conversation;
  /// Undated items pass neither.
  std::optional<Time> since;
  std::optional<Time> until;
  /// What had happened, and what was true, at this time.
  std::optional<Time> as_of;
  bool without_superseded = false;
  /// Leaves out the older versions of documents and messages, but not replaced facts.
  bool without_old_versions = false;
  bool only_flagged = false;
  std::string without_source;
};

struct Counts {
  /// Indexed by `Kind`.
  std::array<std::int64_t, kKindNames.size()> of_kind{};
  std::int64_t items = 0;
  std::int64_t passages = 0;
};

/// Whether a message gets its conversation's title, which takes a second read.
enum class Titled : std::uint8_t { no, yes };

/// Reads the items that a scope may see, within the caller's transaction.
class Items {
 public:
  Items(Store& store, Scope scope) : store_(&store), scope_(scope) {}

  /// The event that `typed` names, by its id or any unique end of it.
  [[nodiscard]] Result<Position> resolve(std::string_view typed) const;
  /// Fails with `erased`, `forbidden` or `not_found` when `resolve` names no item that this scope
  /// may see. Only the owner is told which.
  [[nodiscard]] Result<Item> get(std::string_view typed) const;

  /// For a copy from another device, the item that is shown in its place.
  [[nodiscard]] Result<std::optional<ItemRow>> at(Position position) const;
  /// The item that a passage is part of, if it passes the filter.
  [[nodiscard]] Result<std::optional<ItemRow>> holding(PassageNumber passage,
                                                       const Filter& filter) const;
  /// Facts and procedures still standing that have this `wording_of`.
  [[nodiscard]] Result<std::vector<ItemRow>> worded(Tag wording) const;
  /// Standing facts that are critical or important, in that order and then the newest first, of no
  /// project or of this one.
  [[nodiscard]] Result<std::vector<ItemRow>> weightiest_facts(std::string_view project,
                                                              std::int64_t limit) const;

  /// Oldest first. A negative `limit` is none.
  [[nodiscard]] Result<std::vector<ItemRow>> list(const Filter& filter, std::int64_t offset = 0,
                                                  std::int64_t limit = -1) const;
  /// The reverse of `list`.
  [[nodiscard]] Result<std::vector<ItemRow>> newest(const Filter& filter, std::int64_t limit,
                                                    std::int64_t offset = 0) const;
  [[nodiscard]] Result<std::int64_t> count(const Filter& filter) const;
  [[nodiscard]] Result<PassageFilter> passages_of(const Filter& filter) const;
  /// Up to `limit` items from the one that holds passage `from`, in order of arrival.
  [[nodiscard]] Result<std::vector<ItemRow>> from(PassageNumber from, std::int64_t limit) const;

  /// Up to `count` items on one side of `item` in its conversation, in the order they were said.
  [[nodiscard]] Result<std::vector<ItemRow>> before(const Item& item, std::int64_t count) const;
  [[nodiscard]] Result<std::vector<ItemRow>> after(const Item& item, std::int64_t count) const;

  /// Fails with `corrupt`, naming the event, if its body is damaged.
  [[nodiscard]] Result<Item> load(const ItemRow& row, Titled titled = Titled::yes) const;
  /// Nothing, and a notice, if its body is damaged: one bad item must not hide the rest.
  [[nodiscard]] Result<std::optional<Item>> load_if_whole(const ItemRow& row, Task& task,
                                                          Titled titled = Titled::yes) const;
  [[nodiscard]] Result<std::vector<Item>> load_all(const std::vector<ItemRow>& rows,
                                                   Task& task) const;

  /// Any columns of the table `items`, for readers in this folder. `rest` continues the WHERE
  /// clause, and may use ?11 and ?12 for `first` and `second`.
  [[nodiscard]] Result<Rows> filtered(std::string_view columns, std::string_view rest,
                                      const Filter& filter, std::int64_t first = 0,
                                      std::int64_t second = 0) const;

 private:
  [[nodiscard]] Result<std::vector<ItemRow>> neighbours(const Item& item, std::string_view rest,
                                                        std::int64_t count) const;

  Store* store_;
  Scope scope_;
};

/// Gives an event's body the privacy class that the owner has given it since, if any.
[[nodiscard]] Result<void> apply_class(Store& store, Event& event);

/// Of every privacy class. Takes the same time at any size.
[[nodiscard]] Result<Counts> count_items(Store& store);

}  // namespace keepstone
