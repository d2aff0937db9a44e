#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "access/grants.h"
#include "base/id.h"

namespace keepstone {

/// In place of a name: for pruning and the like, and for a request with no valid token.
inline constexpr std::string_view kKeepstoneItself = "(keepstone)";
inline constexpr std::string_view kUnknownCaller = "(unknown)";

/// Counts, ids and fixed words.
using AccessDetails = std::map<std::string, std::string, std::less<>>;

/// One call. It never holds the query or any text.
struct Access {
  Time at = 0;
  /// Empty for the owner.
  std::string who;
  std::string transport;
  std::string operation;
  /// With a space between them.
  std::string minds;
  /// "ok", the error's code, or "declined" if the owner was asked and said no.
  std::string outcome;
  /// The items that it was given, or that it stored or erased.
  std::vector<Id> ids;
  /// Such as "revoke", for an operation that has several.
  std::string action;
  /// The name that a grant, a consent or a change of minds was for.
  std::string about;
  AccessDetails details;

  /// Empty, or zero, if there is none.
  [[nodiscard]] std::string_view detail(std::string_view key) const;
  [[nodiscard]] std::int64_t count(std::string_view key) const;
  /// Whether a flag such as `dry_run` was given.
  [[nodiscard]] bool has_option(std::string_view name) const;
};

/// The log of all calls, and the read budgets that it counts against. Entries wait in memory until
/// `flush`, so that no read waits for a disk. Safe to share between threads.
class Audit {
 public:
  /// While `has_home` says no, entries wait, so that looking for a home never makes one.
  explicit Audit(Registry& registry, std::function<bool()> has_home = {})
      : registry_(&registry), has_home_(std::move(has_home)) {}

  /// Counts the items that the grant has not been given within the hour. If they would take it over
  /// its budget, it counts none and fails with `over_limit`.
  [[nodiscard]] Result<void> charge(const Grant& grant, std::span<const Id> ids);
  /// The same judgement of a number of items, before they are loaded.
  [[nodiscard]] static Result<void> check_could_afford(const Grant& grant, std::int64_t items);
  [[nodiscard]] Result<std::int64_t> items_in_last_hour(const std::string& who);

  void note(Access access);
  /// A request that had no valid token. At most one a minute is kept, as anybody can send them.
  void note_stranger(std::string_view transport);
  /// Whether entries have waited so long, or are so many, that nobody else seems to be flushing.
  [[nodiscard]] bool is_overdue();
  /// What it could not write stays for the next try.
  [[nodiscard]] Result<void> flush();

  /// Newest first. An empty `who` is anybody.
  [[nodiscard]] Result<std::vector<Access>> entries(const std::string& who, Time since,
                                                    std::int64_t limit);
  /// The names that have run into their budget since then.
  [[nodiscard]] Result<std::vector<std::string>> over_budget(Time since);
  /// The number of the first entry that was changed or is missing, if any.
  [[nodiscard]] Result<std::optional<std::int64_t>> first_break();

 private:
  Registry* registry_;
  std::function<bool()> has_home_;
  /// Held while the file is read or written. It is taken before `noting_`.
  std::mutex mutex_;
  std::map<std::string, std::set<Id>> newly_seen_;
  /// Never held across the disk.
  std::mutex noting_;
  std::vector<Access> unwritten_;
  /// Entries that found no room in `unwritten_`.
  std::int64_t lost_ = 0;
  std::optional<Time> last_stranger_;
};

}  // namespace keepstone
