#include "sync/team_log.h"

#include "base/text.h"
#include "memory/absence.h"
#include "sync/sending.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

constexpr std::int64_t kTeamFormat = 1;

// Two nodes that start at once would otherwise race to make the tables.
constexpr std::string_view kTeamTables = R"(
BEGIN;
SELECT pg_advisory_xact_lock(1262830928);
CREATE TABLE IF NOT EXISTS keepstone_minds (
  mind text PRIMARY KEY,
  name text NOT NULL UNIQUE,
  format integer NOT NULL);
CREATE TABLE IF NOT EXISTS keepstone_events (
  mind text NOT NULL,
  number bigint NOT NULL,
  batch_end bigint NOT NULL,
  id text NOT NULL UNIQUE,
  follows text,
  envelope bytea NOT NULL,
  salt bytea,
  body bytea,
  checkpoint bytea,
  PRIMARY KEY (mind, number));
COMMIT;
)";

constexpr std::string_view kEntryColumns = "envelope, follows, salt, body, checkpoint";

Entry entry_in(const std::vector<std::string>& row) {
  return {row[0], Id::parse(row[1]), row[2], row[3], row[4]};
}

std::int64_t number_in(const Postgres::Table& table) {
  return table.empty() ? 0 : parse_integer(table.front().front()).value_or(0);
}

Id id_of(const Entry& entry) { return decode_envelope(entry.envelope).value_or(Envelope{}).id; }

Result<bool> still_holds(Store& store, const Bookmark& mark) {
  return mark.number == 0 || TRY(store.log.find(mark.id)) == mark.number;
}

}  // namespace

Result<TeamLog> TeamLog::open(Postgres database) {
  if (TRY(database.query("SELECT 1 WHERE to_regclass('keepstone_events') IS NOT NULL")).empty())
    TRY(database.script(kTeamTables));
  return TeamLog(std::move(database));
}

Result<std::vector<TeamLog::Listed>> TeamLog::minds() {
  std::vector<Listed> minds;
  for (const auto& row :
       TRY(database_.query("SELECT mind, name, format::text FROM keepstone_minds ORDER BY name"))) {
    if (parse_integer(row[2]) > kTeamFormat)
      return fail(Errc::needs_upgrade, "A later Keepstone uses that database. Upgrade Keepstone.");
    if (const auto id = Id::parse(row[0]); id && is_plain_name(row[1]))
      minds.push_back({*id, row[1]});
  }
  return minds;
}

Result<void> TeamLog::add_mind(const Id& mind, const std::string& name) {
  const auto is_listed = [&]() -> Result<bool> {
    return std::ranges::contains(TRY(minds()), mind, &Listed::id);
  };
  if (TRY(is_listed())) return {};
  TRY(database_.query("INSERT INTO keepstone_minds VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                      {mind.text(), name, std::to_string(kTeamFormat)}));
  if (TRY(is_listed())) return {};
  return fail(Errc::invalid_input,
              "The database has a different mind called '{}'. To follow that one, run this in a "
              "home that has no mind of the name.",
              name);
}

Result<Entry> TeamLog::genesis_of(const Id& mind) {
  const Postgres::Table rows = TRY(database_.query(
      fmt("SELECT {} FROM keepstone_events WHERE mind = $1 AND number = 1", kEntryColumns),
      {mind.text()}));
  if (!rows.empty()) return entry_in(rows.front());
  return fail(Errc::busy, "The first node has not yet sent that mind. Try again once it has.");
}

/// After a failover to a standby that lagged, or a restore on either side, all is compared again.
Result<void> TeamLog::check_progress(Mind& mind, TeamProgress& progress) {
  const bool is_there =
      progress.pulled.number == 0 ||
      !TRY(database_.query(
               "SELECT 1 FROM keepstone_events WHERE mind = $1 AND number = $2 AND id = $3",
               {mind.store().identity.id.text(), std::to_string(progress.pulled.number),
                progress.pulled.id.text()}))
           .empty();
  const Transaction snapshot = TRY(mind.read());
  if (!is_there || !TRY(still_holds(mind.store(), progress.pushed)) ||
      (progress.pulled.number > 0 && !TRY(mind.store().log.find(progress.pulled.id))))
    progress = {};
  return {};
}

/// It ends where a node's batch did, since only there is everything signed.
Result<Batch> TeamLog::read_after(const Id& mind, std::int64_t number) {
  constexpr std::int64_t kUsualRows = 500;
  const Postgres::Table rows = TRY(database_.query(
      fmt("SELECT {}, number::text FROM keepstone_events WHERE mind = $1 AND number > $2"
          " AND number <= (SELECT batch_end FROM keepstone_events WHERE mind = $1"
          " AND number <= $2 + {} ORDER BY number DESC LIMIT 1) ORDER BY keepstone_events.number",
          kEntryColumns, kUsualRows),
      {mind.text(), std::to_string(number)}));
  Batch batch;
  for (const auto& row : rows) batch.entries.push_back(entry_in(row));
  if (!rows.empty()) batch.last = parse_integer(rows.back().back()).value_or(0);
  return batch;
}

Result<void> TeamLog::pull(Mind& mind, TeamProgress& progress, Arrivals& arrivals, Task& task) {
  TRY(check_progress(mind, progress));
  for (;;) {
    TRY(task.keep_going());
    const Batch batch = TRY(read_after(mind.store().identity.id, progress.pulled.number));
    if (batch.entries.empty()) return {};
    const std::int64_t before = arrivals.events;
    TRY(receive(mind, batch, arrivals, task));
    progress.pulled = {batch.last, id_of(batch.entries.back())};
    task.report({"Receiving", arrivals.events});
    // What came from there need not go back.
    const std::int64_t added = arrivals.events - before;
    if (added > 0 && arrivals.last - added == progress.pushed.number) {
      const Transaction snapshot = TRY(mind.read());
      progress.pushed = {arrivals.last, TRY(mind.store().log.read_envelope(arrivals.last)).id};
    }
  }
}

Result<std::int64_t> TeamLog::append(const Id& mind, const Batch& batch, TeamProgress& progress,
                                     Task& task) {
  std::array<std::vector<std::string>, 6> columns;
  std::vector<std::string> erased;
  for (const Entry& entry : batch.entries) {
    const Envelope envelope = decode_envelope(entry.envelope).value_or(Envelope{});
    const std::array values = {envelope.id.text(), entry.follows.transform(&Id::text).value_or(""),
                               entry.envelope,     entry.salt,
                               entry.body,         entry.checkpoint};
    for (std::size_t i = 0; i < values.size(); ++i) columns[i].push_back(values[i]);
    for (const Id& id : envelope.targets(RefType::erases)) erased.push_back(id.text());
  }
  const std::string name = mind.text();
  // The lock makes the order of numbers that of commits, so that no reader passes over a row.
  TRY(database_.script("BEGIN ISOLATION LEVEL READ COMMITTED"));
  TRY(database_.query("SELECT 1 FROM keepstone_minds WHERE mind = $1 FOR UPDATE", {name}));
  constexpr std::string_view kNewest =
      "SELECT number::text, id FROM keepstone_events WHERE mind = $1"
      " ORDER BY keepstone_events.number DESC LIMIT 1";
  const std::int64_t before = number_in(TRY(database_.query(kNewest, {name})));
  // `convert_from` would give the ids a collation for which the index does not serve.
  TRY(database_.query(
      "INSERT INTO keepstone_events SELECT $1, $2::bigint + row_number() OVER (ORDER BY place),"
      " $2::bigint + count(*) OVER (), encode(id, 'escape'),"
      " nullif(encode(follows, 'escape'), ''), envelope, nullif(salt, ''), nullif(body, ''),"
      " nullif(checkpoint, '') FROM unnest($3::bytea[], $4::bytea[], $5::bytea[], $6::bytea[],"
      " $7::bytea[], $8::bytea[]) WITH ORDINALITY"
      " AS sent (id, follows, envelope, salt, body, checkpoint, place) WHERE NOT EXISTS"
      " (SELECT 1 FROM keepstone_events e WHERE e.id = encode(sent.id, 'escape') OFFSET 0)",
      {name, std::to_string(before)}, columns));
  const bool has_erased =
      !erased.empty() &&
      !TRY(database_.query("UPDATE keepstone_events SET salt = NULL, body = NULL WHERE mind = $1"
                           " AND body IS NOT NULL AND id = ANY (ARRAY(SELECT encode(each, 'escape')"
                           " FROM unnest($2::bytea[]) AS each)) RETURNING 1",
                           {name}, {&erased, 1}))
           .empty();
  const Postgres::Table newest = TRY(database_.query(kNewest, {name}));
  TRY(database_.script("COMMIT"));
  // At once: if a later batch failed, no other sync would find these bodies to drop.
  if (const Result<void> done = has_erased ? rewrite_table() : Result<void>(); !done) {
    task.notice(
        fmt("Forgotten text is out of the database's rows, but may still be in its files. Run "
            "`VACUUM FULL keepstone_events` there. {}",
            done.error().message));
  }
  if (before == progress.pulled.number && !newest.empty())
    progress.pulled = {number_in(newest), Id::parse(newest.front()[1]).value_or(Id{})};
  return number_in(newest) - before;
}

/// An update leaves the old row in the table's file until then.
Result<void> TeamLog::rewrite_table() {
  constexpr std::string_view kFile = "SELECT pg_relation_filenode('keepstone_events')::text";
  const Postgres::Table before = TRY(database_.query(kFile));
  TRY(database_.script("VACUUM FULL keepstone_events"));
  // It succeeds, and does nothing, for a role that lacks the right.
  if (TRY(database_.query(kFile)) != before) return {};
  return fail(Errc::forbidden, "This node's role may not. Do it as the table's owner.");
}

Result<std::int64_t> TeamLog::push(Mind& mind, TeamProgress& progress, Task& task) {
  Store& store = mind.store();
  TRY(sign_for_everything(mind, task));
  std::int64_t sent = 0;
  for (std::int64_t left = 1; left > 0;) {
    TRY(task.keep_going());
    Batch batch;
    {
      const Transaction snapshot = TRY(mind.read());
      if (TRY(lacks_bodies_held_elsewhere(store.db))) {
        return fail(Errc::invalid_input,
                    "This device lacks some of the mind's text, so it cannot send the mind to a "
                    "database. Do that from a device that holds all of it.");
      }
      batch = TRY(next_batch(store, {}, progress.pushed.number, {}));
    }
    if (batch.entries.empty()) break;
    sent += TRY(append(store.identity.id, batch, progress, task));
    progress.pushed = {batch.last, id_of(batch.entries.back())};
    left = batch.left;
    task.report({"Sending", sent, sent + left});
  }
  return sent;
}

}  // namespace keepstone
