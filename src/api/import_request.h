#pragma once

#include <array>
#include <string_view>

#include "api/operation.h"
#include "harvest/import.h"

// What importing paths and `import --auto` share: their options, and their reply.

namespace keepstone {

/// Indexed by `DateOrder`.
inline constexpr std::array<std::string_view, 2> kDateOrders = {"day-first", "month-first"};

struct ImportRequest {
  ReadOptions reading;
  Filing filing;

  [[nodiscard]] static Result<ImportRequest> from(const Call& call);
};

/// The sum of one import into each of several minds.
class ImportTotals {
 public:
  void add(const ImportReport& report);
  /// Also gives the notices that the counts call for.
  [[nodiscard]] Json reply(Call& call) const;

  std::int64_t embedded = 0;

 private:
  ImportReport sum_;
  int runs_that_added_ = 0;
};

void notice_door(const DoorCounts& door, Task& task);

/// Stores and embeds what has been read in the named mind. If that mind is personal, what belongs
/// to a bound folder goes to that folder's mind instead.
[[nodiscard]] Result<void> store_import(Call& call, const Import& prepared, const std::string& mind,
                                        const Filing& filing, ImportTotals& totals);

}  // namespace keepstone
