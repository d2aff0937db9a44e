#include "memory/replay_check.h"

#include <algorithm>

#include "log/format.h"
#include "memory/file_copy.h"
#include "memory/local_state.h"
#include "memory/view_tables.h"
#include "memory/views.h"

namespace keepstone {
namespace {

struct ViewReading {
  std::string_view table;
  /// Leaves out what depends on the mind's past, such as the numbers of passages.
  std::string_view columns;
  std::string_view rest;
};

constexpr auto kViewReadings = std::to_array<ViewReading>({
    {"items",
     "position, passages, kind, status, valid_to, privacy, occurred_at, sort_time, clock, writer,"
     " conversation, import, project, source, wording, flagged, speaker, role, importance, links",
     "ORDER BY position"},
    {"groups", "*", ""},
    {"tallies", "*", "WHERE items OR passages"},
    {"titles", "*", ""},
    {"refs", "*", ""},
    {"decisions", "*", ""},
    {"reclassified", "*", ""},
    {"names", "*", "ORDER BY name, naming, position"},
    {"layouts", "*", ""},
    {"records", "*", ""},
    {"readings", "*", ""},
    {"copies", "*", ""},
    {"set_aside", "*", ""},
});
/// Replayed too, and compared in other ways or not at all.
constexpr auto kOtherReplayed =
    std::to_array<std::string_view>({"segments", "postings", "changes", "uses", "local_state"});

/// Makes the temporary tables. False if a stored table or index is not defined as it should be.
Result<bool> hide_stored_views(Database& db) {
  Store model(TRY(Database::in_memory()), {});
  TRY(migrate(model.db, migrations()));
  TRY(reset_view_tables(model));
  std::string script;
  Rows rows = TRY(model.db.query(
      "SELECT name, tbl_name, sql FROM sqlite_schema WHERE sql NOT NULL AND type != 'trigger'"));
  while (TRY(rows.next())) {
    std::string sql(rows.bytes(2));
    if (TRY(db.bytes("SELECT sql FROM main.sqlite_schema WHERE name = ?", {rows.bytes(0)})) != sql)
      return false;
    if (!std::ranges::contains(kViewReadings, rows.bytes(1), &ViewReading::table) &&
        !std::ranges::contains(kOtherReplayed, rows.bytes(1)))
      continue;
    script += sql.insert(sql.find(rows.bytes(0)), "temp.") + ";";
  }
  TRY(db.script(script));
  return true;
}

Result<void> replay_log(Store& store, Task& task) {
  ViewWriter views = TRY(ViewWriter::open(store));
  const Position last = TRY(store.log.last());
  for (Position position = 1; position <= last; ++position) {
    TRY(task.keep_going());
    task.report({"Checking the indexes", position, last});
    TRY(views.apply(TRY(store.log.read(position))));
  }
  return views.flush();
}

std::uint64_t scrambled(std::initializer_list<std::int64_t> numbers) {
  std::uint64_t state = 0;
  for (const std::int64_t number : numbers) {
    state = (state ^ static_cast<std::uint64_t>(number)) * 0xBF58476D1CE4E5B9;
    state ^= state >> 29;
  }
  return state;
}

/// A sum over all postings that is the same however passages are numbered and segments are cut.
/// Nothing if the index does not fit the items.
Result<std::optional<std::uint64_t>> digest_of_keywords(Database& db, std::string_view schema) {
  // A passage's place is its event's position, and how many of that event's come before it.
  constexpr int kBitsOfAnOffset = 24;
  std::vector<std::pair<PassageNumber, std::int64_t>> starts;
  std::int64_t passages = 0;
  PassageNumber items_end = 0;
  Rows items = TRY(
      db.query(fmt("SELECT first_passage, passages, position FROM {}.items ORDER BY 1", schema)));
  while (TRY(items.next())) {
    if (items.integer(0) < items_end) return std::nullopt;
    starts.emplace_back(items.integer(0), items.integer(2) << kBitsOfAnOffset);
    passages += items.integer(1);
    items_end = items.integer(0) + items.integer(1);
  }
  const auto place_of = [&](PassageNumber passage) {
    const auto after = std::ranges::upper_bound(starts, std::pair(passage, INT64_MAX));
    return after == starts.begin() ? -1 : (after - 1)->second + (passage - (after - 1)->first);
  };
  const auto last = TRY(db.integer(fmt("SELECT value FROM {}.local_state WHERE name = ?", schema),
                                   {kLastPassage.name}));
  bool fits = items_end <= last.value_or(0) + 1;
  std::uint64_t digest = 0;
  PassageNumber end = 0;
  Rows segments = TRY(db.query(fmt("SELECT first, end, passages FROM {}.segments", schema)));
  while (TRY(segments.next())) {
    const PassageNumber first = segments.integer(0);
    fits = fits && first >= end && segments.integer(1) <= last.value_or(0) + 1;
    end = segments.integer(1);
    passages -= segments.integer(2);
    Rows rows = TRY(db.query(
        fmt("SELECT term, passages, bytes FROM {}.postings WHERE segment = ?", schema), {first}));
    while (TRY(rows.next())) {
      const Tag term = rows.integer(0);
      std::int64_t left = rows.integer(1);
      const bool was_read = for_each_posting(rows.bytes(2), end, [&](const Posting& posting) {
        digest +=
            scrambled({term, place_of(posting.passage), posting.count, posting.passage_length});
        left -= posting.passage >= first ? 1 : 0;
      });
      fits = fits && was_read && left == 0;
    }
  }
  // What is left over are the passages that hold no term, such as "...".
  return fits ? std::optional(digest + scrambled({passages})) : std::nullopt;
}

/// "Last week" is read from the day on which it was said, in the time zone in which it was stored.
Result<bool> are_traits_of_another_zone(Store& store, Position position, std::string_view traits) {
  const Event event = TRY(store.log.read(position));
  const std::optional<Kind> kind = kind_of(event.envelope);
  if (!kind || !event.body || !event.body->occurred_at) return false;
  Body body = *event.body;
  for (const Time days : {-1, 1, -2, 2}) {
    body.occurred_at = *event.body->occurred_at + (days * kDay);
    const std::vector<Traits> there = analyse(store.analyzer, *kind, body).traits;
    if (bytes_of(std::span(there)) == traits) return true;
  }
  return false;
}

/// The name of the first view that differs, if one does.
Result<std::string_view> first_wrong_view(Store& store, Task& task) {
  Database& db = store.db;
  if (!TRY(hide_stored_views(db))) return "its tables' definitions";
  TRY(replay_log(store, task));
  for (const ViewReading& reading : kViewReadings) {
    const auto rows_in = [&](std::string_view schema) {
      return db.query(fmt("SELECT {} FROM {}.{} NOT INDEXED {}", reading.columns, schema,
                          reading.table, reading.rest));
    };
    if (!TRY(are_same_rows(TRY(rows_in("main")), TRY(rows_in("temp"))))) return reading.table;
  }
  Rows others =
      TRY(db.query("SELECT position, a.traits FROM main.items a JOIN temp.items b USING (position)"
                   " WHERE a.traits IS NOT b.traits"));
  while (TRY(others.next())) {
    if (!TRY(are_traits_of_another_zone(store, others.integer(0), others.bytes(1)))) return "items";
  }
  if (TRY(digest_of_keywords(db, "main")) != TRY(digest_of_keywords(db, "temp"))) return "keywords";
  return "";
}

}  // namespace

Result<void> check_views_by_replay(Store& store, Problems& problems, Task& task) {
  if (const std::string_view view = TRY(first_wrong_view(store, task)); !view.empty()) {
    problems.add(
        fmt("The events are whole, but the views do not follow from them ({}). Run `keepstone "
            "rebuild`.",
            view));
  }
  return {};
}

}  // namespace keepstone
