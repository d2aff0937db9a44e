#include "log/appender.h"

namespace keepstone {

Result<std::optional<WriterState>> WriterState::load(Database& db, const PublicKey& key) {
  Rows row =
      TRY(db.query("SELECT number, size, frontier FROM writers WHERE key = ? ORDER BY number",
                   {Blob{bytes_of(key)}}));
  if (!TRY(row.next())) return std::nullopt;
  auto tree = MerkleFrontier::load(row.integer(1), row.bytes(2));
  if (!tree) return fail(Errc::corrupt, "A writer's record is damaged. Run `keepstone verify`.");
  return WriterState{row.integer(0), std::move(*tree)};
}

Result<void> insert_envelope(Database& db, Position position, const Envelope& envelope,
                             std::string_view bytes) {
  return db.run("INSERT INTO envelopes VALUES (?, ?, ?, ?, ?, ?, ?)",
                {position, envelope.id.text(), envelope.type, envelope.schema_version,
                 envelope.flags, Blob{bytes_of(envelope.origin)}, Blob{bytes}});
}

Result<Appender> Appender::open(Database& db, const PublicKey& writer, const Effects& effects) {
  Appender appender(db, writer, effects);
  if (auto state = TRY(WriterState::load(db, writer))) {
    appender.state_ = std::move(*state);
  } else {
    TRY(db.run("INSERT INTO writers (key, size, clock, frontier) VALUES (?, 0, 0, x'')",
               {Blob{bytes_of(writer)}}));
    appender.state_.number = db.last_row_id();
  }
  appender.clock_ = TRY(db.integer("SELECT max(clock) FROM writers")).value_or(0);
  appender.position_ = TRY(EventLog(db).last());
  return appender;
}

Result<Event> Appender::append(Draft draft) {
  const Salt salt = effects_->random<16>();
  const std::string body = encode(draft.body);
  Envelope envelope{.id = Id::generate(*effects_),
                    .writer = writer_,
                    .seq = state_.tree.size(),
                    .clock = ++clock_,
                    .type = std::string(draft.type),
                    .recorded_at = effects_->now(),
                    .schema_version = draft.schema_version,
                    .flags = draft.flags,
                    .extensions = std::move(draft.extensions),
                    .origin = draft.origin ? *draft.origin : effects_->random<16>(),
                    .refs = std::move(draft.refs),
                    .commitment = commit_to(bytes_of(salt), body)};
  const std::string bytes = encode(envelope);
  const Hash leaf = leaf_hash(bytes);
  const Position position = ++position_;

  TRY(insert_envelope(*db_, position, envelope, bytes));
  TRY(db_->run("INSERT INTO bodies VALUES (?, ?, ?)",
               {position, Blob{bytes_of(salt)}, Blob{body}}));
  TRY(db_->run("INSERT INTO leaves VALUES (?, ?, ?, ?, ?)",
               {position, state_.number, envelope.seq, envelope.id.text(), Blob{bytes_of(leaf)}}));
  state_.tree.append(leaf);
  appended_ = true;
  return Event{position, std::move(envelope), std::move(draft.body)};
}

Result<void> Appender::finish() {
  if (!appended_) return {};
  return db_->run("UPDATE writers SET size = ?, clock = ?, frontier = ? WHERE number = ?",
                  {state_.tree.size(), clock_, Blob{state_.tree.save()}, state_.number});
}

}  // namespace keepstone
