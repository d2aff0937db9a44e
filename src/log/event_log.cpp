#include "log/event_log.h"

namespace keepstone {
namespace {

std::unexpected<Error> damaged(std::string_view what) {
  return fail(Errc::corrupt, "{} is damaged. Run `keepstone verify`.", what);
}

}  // namespace

Body MindIdentity::genesis_body() const {
  Body body;
  body.privacy = Privacy::restricted;
  body.set("mind", id.text());
  body.set("secret", to_base64(bytes_of(secret)));
  return body;
}

Result<Envelope> EventLog::read_envelope(Position position) const {
  auto envelope = TRY(db_->bytes("SELECT bytes FROM envelopes WHERE position = ?", {position}))
                      .and_then(decode_envelope);
  if (!envelope) return damaged(fmt("The event at position {}", position));
  return std::move(*envelope);
}

Result<Event> EventLog::read(Position position) const {
  Event event{position, TRY(read_envelope(position))};
  Rows row = TRY(db_->query("SELECT salt, bytes FROM bodies WHERE position = ?", {position}));
  if (TRY(row.next())) {
    if (row.is_null(1)) return event;
    if (commit_to(row.bytes(0), row.bytes(1)) == event.envelope.commitment) {
      event.body = decode_body(row.bytes(1));
    }
  }
  if (!event.body) return damaged(fmt("Event {}", event.envelope.id.text()));
  return event;
}

Result<std::optional<Position>> EventLog::find(const Id& id) const {
  return db_->integer("SELECT position FROM envelopes WHERE id = ?", {id.text()});
}

Result<std::vector<Id>> EventLog::ending_with(const std::string& suffix, int most) const {
  Rows rows = TRY(
      suffix.size() == Id::kTextLength
          ? db_->query("SELECT id FROM envelopes WHERE id = ?", {suffix})
          : db_->query("SELECT id FROM envelopes WHERE id GLOB ? LIMIT ?", {"*" + suffix, most}));
  std::vector<Id> ids;
  while (TRY(rows.next())) {
    if (const auto id = Id::parse(rows.bytes(0))) ids.push_back(*id);
  }
  return ids;
}

Result<std::vector<Position>> EventLog::with_origin(const Origin& origin) const {
  return db_->integers("SELECT position FROM envelopes WHERE origin = ? ORDER BY position",
                       {Blob{bytes_of(origin)}});
}

Result<bool> EventLog::has_body(Position position) const {
  return TRY(db_->integer("SELECT salt IS NOT NULL FROM bodies WHERE position = ?", {position})) ==
         1;
}

Result<bool> EventLog::is_withheld(Position position) const {
  return TRY(db_->integer("SELECT 1 FROM withheld WHERE position = ?", {position})).has_value();
}

Result<bool> EventLog::is_erased(Position position) const {
  return !TRY(has_body(position)) && !TRY(is_withheld(position));
}

Result<std::int64_t> EventLog::count_withheld() const {
  return TRY(db_->integer("SELECT count(*) FROM withheld")).value_or(0);
}

Result<Position> EventLog::last() const {
  return TRY(db_->integer("SELECT max(position) FROM envelopes")).value_or(0);
}

Result<MindIdentity> EventLog::identity() const {
  const Event genesis = TRY(read(1));
  if (genesis.envelope.type == kGenesisEvent && genesis.body) {
    const auto id = Id::parse(genesis.body->field("mind"));
    const auto secret = from_base64(genesis.body->field("secret")).and_then(to_fixed<32>);
    if (id && secret) return MindIdentity{*id, *secret};
  }
  return damaged("The mind's first event");
}

Result<std::vector<Position>> EventLog::positions_of(std::string_view type) const {
  return db_->integers("SELECT position FROM envelopes WHERE flags & 1 AND type = ?", {type});
}

Result<std::vector<EventKind>> EventLog::kinds_to_understand() const {
  Rows rows =
      TRY(db_->query("SELECT DISTINCT type, schema_version FROM envelopes WHERE flags & 1"));
  std::vector<EventKind> kinds;
  while (TRY(rows.next())) kinds.push_back({std::string(rows.bytes(0)), rows.integer(1)});
  return kinds;
}

Result<void> EventLog::erase_body(Position position) const {
  TRY(db_->run("DELETE FROM withheld WHERE position = ?", {position}));
  // Deleting the row would make SQLite move its neighbours, and leave copies of them behind.
  return db_->run("UPDATE bodies SET salt = NULL, bytes = NULL WHERE position = ?", {position});
}

Result<void> EventLog::withhold_body(Position position, bool is_wanted) const {
  TRY(erase_body(position));
  return db_->run("INSERT INTO withheld VALUES (?, ?)", {position, is_wanted});
}

Result<void> EventLog::fill_body(Position position, std::string_view salt,
                                 std::string_view bytes) const {
  TRY(db_->run("UPDATE bodies SET salt = ?, bytes = ? WHERE position = ?",
               {Blob{salt}, Blob{bytes}, position}));
  return db_->run("DELETE FROM withheld WHERE position = ?", {position});
}

}  // namespace keepstone
