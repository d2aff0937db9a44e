#include "memory/backlog.h"

#include "memory/echo.h"
#include "memory/item_row.h"

namespace keepstone {
namespace {

constexpr std::string_view kIsRead =
    "(position IN (SELECT position FROM readings) OR EXISTS (SELECT 1 FROM copies"
    " JOIN readings USING (position) WHERE shown = items.position))";

Result<Rows> episodes(Store& store, Scope scope, std::string_view columns, std::string_view rest) {
  return store.db.query(
      fmt("SELECT {} FROM items WHERE kind IN (?, ?) AND role != ? AND status != ? AND NOT flagged"
          " AND privacy >= ? AND source IS NOT ? {}",
          columns, rest),
      {std::to_underlying(Kind::message), std::to_underlying(Kind::document),
       std::to_underlying(Role::assistant), std::to_underlying(Status::superseded),
       std::to_underlying(scope.for_a_model().strictest()), store.tag(kEchoSource)});
}

}  // namespace

Result<std::vector<ItemRow>> unread_episodes(Store& store, Scope scope) {
  Rows rows = TRY(episodes(store, scope, kRowColumns,
                           fmt("AND NOT {} ORDER BY sort_time DESC, clock DESC", kIsRead)));
  std::vector<ItemRow> unread;
  while (TRY(rows.next())) unread.push_back(TRY(item_row_in(rows)));
  return unread;
}

Result<bool> is_read(Store& store, Position episode) {
  return TRY(store.db.integer(fmt("SELECT 1 FROM items WHERE position = ? AND {}", kIsRead),
                              {episode}))
      .has_value();
}

Result<Backlog> measure_backlog(Store& store, Scope scope) {
  Rows row = TRY(episodes(store, scope, fmt("count(*), count(*) FILTER (WHERE {})", kIsRead), ""));
  TRY(row.next());
  return Backlog{row.integer(1), row.integer(0) - row.integer(1)};
}

Result<std::vector<Position>> records_of(Store& store, std::string_view type) {
  return store.db.integers("SELECT position FROM records WHERE type = ? ORDER BY clock, writer",
                           {type});
}

Result<std::vector<Position>> open_records_of(Store& store, std::string_view type) {
  return store.db.integers(
      "SELECT position FROM records INDEXED BY open_records WHERE type = ? AND is_open"
      " ORDER BY clock, writer",
      {type});
}

}  // namespace keepstone
