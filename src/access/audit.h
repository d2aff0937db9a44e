#pragma once

#include <cstdint>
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

/// One call by somebody other than the owner. It never holds the query or any text.
struct Access {
  Time at = 0;
  std::string who;
  std::string transport;
  std::string operation;
  /// With a space between them.
  std::string minds;
  /// "ok", or the error's code.
  std::string outcome;
  /// The items that it was given, or that it stored or erased.
  std::vector<Id> ids;
};

/// The log of agents' calls, as a hash chain, and the read budgets that it counts against. Entries
/// wait in memory until `flush`, so that no read waits for a disk. Safe to share between threads.
class Audit {
 public:
  explicit Audit(Registry& registry) : registry_(&registry) {}

  /// Counts the items that the grant has not been given within the hour. If they would take it over
  /// its budget, it counts none and fails with `over_limit`.
  [[nodiscard]] Result<void> charge(const Grant& grant, std::span<const Id> ids);
  /// The same judgement of a number of items, before they are loaded.
  [[nodiscard]] static Result<void> check_could_afford(const Grant& grant, std::int64_t items);
  [[nodiscard]] Result<std::int64_t> items_in_last_hour(const std::string& who);

  void note(Access access);
  /// What it could not write stays for the next try.
  [[nodiscard]] Result<void> flush();

  /// Newest first. An empty `who` is anybody.
  [[nodiscard]] Result<std::vector<Access>> entries(const std::string& who, Time since,
                                                    std::int64_t limit);
  /// The names that have run into their budget since then.
  [[nodiscard]] Result<std::vector<std::string>> over_budget(Time since);
  /// The number of the first entry that was changed or follows a gap, if any.
  [[nodiscard]] Result<std::optional<std::int64_t>> first_break();

 private:
  Registry* registry_;
  std::mutex mutex_;
  std::vector<Access> unwritten_;
  std::map<std::string, std::set<Id>> newly_seen_;
};

}  // namespace keepstone
