#include "access/audit_chain.h"

#include <ranges>

#include "access/pseudonyms.h"
#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kAuditTables = R"(
CREATE TABLE audit (
  number INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  who TEXT NOT NULL,
  transport TEXT NOT NULL,
  operation TEXT NOT NULL,
  minds TEXT NOT NULL,
  outcome TEXT NOT NULL,
  ids BLOB NOT NULL,
  action TEXT NOT NULL,
  about TEXT NOT NULL,
  details TEXT NOT NULL,
  hash BLOB NOT NULL);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_who ON audit (who, at);
CREATE INDEX audit_of_excess ON audit (at) WHERE outcome = 'over_limit';

CREATE TABLE audit_ends (first INTEGER NOT NULL, before_first BLOB NOT NULL,
  horizon INTEGER NOT NULL, last INTEGER NOT NULL, head BLOB NOT NULL);
INSERT INTO audit_ends VALUES (1, x'', 0, 0, x'');

CREATE TRIGGER audit_never_changes BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit never changes'); END;
CREATE TRIGGER audit_stays BEFORE DELETE ON audit WHEN OLD.number >= (SELECT first FROM audit_ends)
BEGIN SELECT RAISE(ABORT, 'only pruning removes from the audit'); END;

CREATE TABLE pseudonyms (pseudonym TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;
)";

std::string_view packed(const std::vector<Id>& ids) { return bytes_of(std::span(ids)); }

std::vector<Id> unpacked(std::string_view bytes) {
  std::vector<Id> ids;
  for (ByteReader reader(bytes); reader.ok() && !reader.at_end();)
    ids.push_back({reader.fixed<16>()});
  return ids;
}

std::string as_lines(const AccessDetails& details) {
  std::string lines;
  for (const auto& [key, value] : details) lines += fmt("{}={}\n", key, collapse_space(value));
  return lines;
}

AccessDetails details_from(std::string_view lines) {
  AccessDetails details;
  for (const auto part : std::views::split(lines, '\n')) {
    const std::string_view line(part);
    if (const std::size_t at = line.find('='); at != std::string_view::npos)
      details.emplace(line.substr(0, at), line.substr(at + 1));
  }
  return details;
}

std::string link(std::string_view previous, std::int64_t number, const Access& access) {
  std::string place;
  put_signed(place, number);
  return std::string(bytes_of(sha256({previous, place, encode(access)})));
}

Result<void> insert_row(Database& db, std::int64_t number, const Access& access,
                        std::string_view hash) {
  return db.run("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {number, access.at, access.who, access.transport, access.operation, access.minds,
                 access.outcome, Blob{packed(access.ids)}, access.action, access.about,
                 as_lines(access.details), Blob{hash}});
}

Result<void> set_ends(Database& db, const ChainEnds& ends) {
  return db.run(
      "UPDATE audit_ends SET first = ?, before_first = ?, horizon = ?, last = ?, head = ?",
      {ends.first, Blob{ends.before_first}, ends.horizon, ends.last, Blob{ends.head}});
}

/// Nothing unless a day's entries are due. Age is counted from the newest entry that is a day old,
/// so a clock that is years ahead for an afternoon prunes nothing.
Result<std::optional<Time>> horizon_due(Database& db, Time now, std::int64_t days) {
  const auto oldest = TRY(db.integer("SELECT at FROM audit ORDER BY number LIMIT 1"));
  const auto settled = TRY(db.integer("SELECT max(at) FROM audit WHERE at <= ?", {now - kDay}));
  if (!oldest || !settled) return std::nullopt;
  const Time horizon = *settled - (std::max(days, kLeastAuditDays) * kDay);
  return *oldest < horizon - kDay ? std::optional(horizon) : std::nullopt;
}

Result<void> cut_chain(Database& db, Time horizon, Time now) {
  ChainEnds ends = TRY(chain_ends(db));
  const std::int64_t first = ends.first;
  {
    Rows rows = TRY(db.query(fmt("SELECT {} FROM audit ORDER BY number", kAuditColumns)));
    while (TRY(rows.next())) {
      const AuditRow row = audit_row_in(rows);
      // Pruning stops at a break, which it would otherwise hide.
      if (row.access.at >= horizon || row.number != ends.first ||
          row.hash != link(ends.before_first, row.number, row.access))
        break;
      ++ends.first;
      ends.before_first = row.hash;
    }
  }
  if (ends.first == first) return {};
  // So would a new account of the start, if the last one is false.
  if (TRY(first_break_in(db)) == first) return {};
  ends.horizon = std::max(ends.horizon, horizon);
  TRY(set_ends(db, ends));
  TRY(db.run("DELETE FROM audit WHERE number < ?", {ends.first}));
  return extend_chain(db, std::array{housekeeping(now, "prune",
                                                  {{"entries", std::to_string(ends.first - first)},
                                                   {"first", std::to_string(ends.first)},
                                                   {"before_first", to_hex(ends.before_first)},
                                                   {"older_than", format_time(horizon)}})});
}

}  // namespace

Result<void> create_audit_tables(Database& db) { return db.script(std::string(kAuditTables)); }

Result<void> upgrade_audit_tables(Database& db, const Effects& effects) {
  std::vector<Access> entries;
  {
    Rows rows = TRY(db.query(
        "SELECT number, at, who, transport, operation, minds, outcome, ids, '', '', '', hash"
        " FROM audit ORDER BY number"));
    while (TRY(rows.next())) entries.push_back(audit_row_in(rows).access);
  }
  TRY(db.script("DROP TABLE audit"));
  TRY(create_audit_tables(db));
  Pseudonyms pseudonyms = TRY(Pseudonyms::load(db));
  for (Access& entry : entries) TRY(pseudonyms.conceal(entry, db, effects));
  return extend_chain(db, entries);
}

std::string encode(const Access& access) {
  std::string bytes;
  put_signed(bytes, access.at);
  for (const std::string* part : {&access.who, &access.transport, &access.operation, &access.minds,
                                  &access.outcome, &access.action, &access.about})
    put_string(bytes, *part);
  put_string(bytes, packed(access.ids));
  put_string(bytes, as_lines(access.details));
  return bytes;
}

Access decode_access(ByteReader& bytes) {
  Access access{bytes.signed_number()};
  for (std::string* part : {&access.who, &access.transport, &access.operation, &access.minds,
                            &access.outcome, &access.action, &access.about})
    *part = bytes.string();
  access.ids = unpacked(bytes.string());
  access.details = details_from(bytes.string());
  return access;
}

AuditRow audit_row_in(const Rows& row) {
  const auto text = [&](int column) { return std::string(row.bytes(column)); };
  return {row.integer(0),
          {row.integer(1), text(2), text(3), text(4), text(5), text(6), unpacked(row.bytes(7)),
           text(8), text(9), details_from(row.bytes(10))},
          text(11)};
}

Result<ChainEnds> chain_ends(Database& db) {
  Rows row = TRY(db.query("SELECT first, before_first, horizon, last, head FROM audit_ends"));
  if (!TRY(row.next())) return fail(Errc::corrupt, "The audit has lost its ends.");
  return ChainEnds{row.integer(0), std::string(row.bytes(1)), row.integer(2), row.integer(3),
                   std::string(row.bytes(4))};
}

Result<void> walk_chain(Database& db, const std::function<Result<void>(AuditRow)>& visit) {
  Rows rows = TRY(db.query(fmt("SELECT {} FROM audit ORDER BY number", kAuditColumns)));
  while (TRY(rows.next())) TRY(visit(audit_row_in(rows)));
  return {};
}

Result<void> extend_chain(Database& db, std::span<const Access> entries) {
  ChainEnds ends = TRY(chain_ends(db));
  // A stray row past the end is a break, and must not also stop all logging.
  ends.last = std::max(ends.last, TRY(db.integer("SELECT max(number) FROM audit")).value_or(0));
  for (const Access& entry : entries) {
    ends.head = link(ends.head, ++ends.last, entry);
    TRY(insert_row(db, ends.last, entry, ends.head));
  }
  return set_ends(db, ends);
}

Result<void> replace_chain(Database& db, const ChainEnds& ends, std::span<const AuditRow> rows) {
  TRY(set_ends(db, {.first = INT64_MAX}));
  TRY(db.run("DELETE FROM audit"));
  for (const AuditRow& row : rows) TRY(insert_row(db, row.number, row.access, row.hash));
  return set_ends(db, ends);
}

Access housekeeping(Time at, std::string action, AccessDetails details) {
  return {.at = at,
          .who = std::string(kKeepstoneItself),
          .operation = "audit",
          .outcome = "ok",
          .action = std::move(action),
          .details = std::move(details)};
}

ChainCheck::ChainCheck(ChainEnds ends)
    : ends_(std::move(ends)),
      next_(ends_.first),
      hash_(ends_.before_first),
      is_start_explained_(ends_.first == 1 && hash_.empty()) {}

void ChainCheck::add(const AuditRow& row) {
  const Access& entry = row.access;
  if (entry.who == kKeepstoneItself && entry.action == "prune" &&
      entry.count("first") == ends_.first &&
      entry.detail("before_first") == to_hex(ends_.before_first))
    is_start_explained_ = true;
  if (broken_) return;
  hash_ = link(hash_, next_, entry);
  if (row.number != next_ || row.hash != hash_) broken_ = next_;
  ++next_;
}

std::optional<std::int64_t> ChainCheck::first_break() const {
  if (!is_start_explained_) return ends_.first;
  if (broken_) return broken_;
  if (next_ - 1 != ends_.last || hash_ != ends_.head) return next_;
  return std::nullopt;
}

Result<std::optional<std::int64_t>> first_break_in(Database& db) {
  ChainCheck check(TRY(chain_ends(db)));
  TRY(walk_chain(db, [&](const AuditRow& row) -> Result<void> {
    check.add(row);
    return {};
  }));
  return check.first_break();
}

Result<void> prune_audit(Registry& registry, std::int64_t days) {
  const Time now = registry.effects().now();
  std::optional<Time> horizon;
  TRY(registry.read([&](Database& db) -> Result<void> {
    horizon = TRY(horizon_due(db, now, days));
    return {};
  }));
  if (!horizon) return {};
  return registry.write([&](Database& db) { return cut_chain(db, *horizon, now); });
}

}  // namespace keepstone
