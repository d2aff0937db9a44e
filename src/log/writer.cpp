#include "log/writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/process.h"
#include "base/text.h"
#include "log/appender.h"

namespace keepstone {
namespace {

constexpr std::string_view kKeyFileMagic = "keepstone writer key 1\n";

std::string machine_identity() {
#ifdef __APPLE__
  Bytes<16> uuid{};
  const timespec patience{.tv_sec = 1, .tv_nsec = 0};
  if (gethostuuid(uuid.data(), &patience) == 0) return std::string(bytes_of(uuid));
#else
  if (auto id = read_file("/etc/machine-id"); id && !trim(*id).empty()) return *id;
#endif
  return host_name();
}

/// Differs for each copy of a home, so that two copies never continue one sequence.
Hash place_of(const MindFiles& files) {
  std::error_code ignored;
  const Path mind = std::filesystem::weakly_canonical(files.mind(), ignored);
  return sha256({machine_identity(), "\n", mind.string()});
}

struct Reason {
  /// Stored in the new writer's first event.
  std::string_view code;
  std::string explanation;
};

/// Why the recorded writer must not write again, if it must not.
Result<std::optional<Reason>> reason_to_retire(Database& db,
                                               const std::optional<RecordedWriter>& recorded) {
  if (!recorded) return Reason{"no_key", "this home has no key for it"};
  if (!recorded->head) return Reason{"no_head", "the record of its last checkpoint is lost"};
  const auto state = TRY(WriterState::load(db, recorded->key.public_key()));
  const Checkpoint stored = state.value_or(WriterState{}).head();
  if (const std::int64_t lost = recorded->head->size - stored.size; lost > 0) {
    return Reason{"behind", fmt("it lacks the last {} written here, as an older copy would",
                                counted(lost, "event"))};
  }
  if (recorded->head->size == stored.size && *recorded->head != stored) {
    return Reason{"diverged", "its events differ from those last signed here"};
  }
  if (!recorded->made_here) return Reason{"moved", "it came from another machine or folder"};
  if (!state) return Reason{"no_key", "its key was never used"};
  if (TRY(db.integer("SELECT value FROM local_state WHERE name = 'cloned_writer'")) ==
      state->number)
    return Reason{"cloned", "an exact copy of this home has written with the same key"};
  return std::nullopt;
}

/// A process that dies between writing a commit and syncing it leaves events that all can read, and
/// that a power cut would still undo. They must not be signed, or reported as stored already, until
/// another commit has synced them.
Result<void> sync_unsigned_events(Database& db, const RecordedWriter& recorded) {
  const auto state = TRY(WriterState::load(db, recorded.key.public_key()));
  if (!state || (recorded.head && recorded.head->size == state->tree.size())) return {};
  Transaction transaction = TRY(db.begin_write());
  TRY(db.run(
      "INSERT INTO local_state VALUES ('resyncs', 1) ON CONFLICT DO UPDATE SET value = value + 1"));
  return transaction.commit();
}

}  // namespace

std::optional<RecordedWriter> RecordedWriter::load(const MindFiles& files, const Id& mind) {
  const std::string content = read_file(files.key()).value_or("");
  ByteReader in(content);
  if (in.take(kKeyFileMagic.size()) != kKeyFileMagic || in.fixed<16>() != mind.bytes) {
    return std::nullopt;
  }
  const Hash place = in.fixed<32>();
  const SigningKey key(in.fixed<32>());
  if (!in.ok()) return std::nullopt;
  return RecordedWriter{
      key, place == place_of(files),
      open_checkpoint(read_file(files.head()).value_or(""), mind, key.public_key())};
}

Result<Writer> Writer::generate(const MindFiles& files, const Id& mind, const Effects& effects) {
  const Secret seed = effects.random<32>();
  const SigningKey key(seed);
  TRY(create_private_folder(files.key().parent_path()));
  TRY(replace_file(files.key(), fmt("{}{}{}{}", kKeyFileMagic, bytes_of(mind.bytes),
                                    bytes_of(place_of(files)), bytes_of(seed))));
  TRY(replace_file(files.head(), sign_checkpoint(WriterState{}.head(), mind, key)));
  return Writer(key, mind, files.head());
}

Result<void> Writer::begin(Database& db, std::string_view type, Body body,
                           const Effects& effects) const {
  Transaction transaction = TRY(db.begin_write());
  Appender appender = TRY(Appender::open(db, public_key(), effects));
  TRY(appender.append({.type = type, .body = std::move(body), .flags = kMustUnderstand}));
  TRY(appender.finish());
  TRY(transaction.commit());
  return seal(db);
}

Result<Writer> Writer::found(Database& db, const MindFiles& files, const Effects& effects) {
  const MindIdentity identity{{effects.random<16>()}, effects.random<32>()};
  Writer writer = TRY(generate(files, identity.id, effects));
  TRY(writer.begin(db, kGenesisEvent, identity.genesis_body(), effects));
  return writer;
}

Result<Writer> Writer::start(Database& db, const MindFiles& files, const Id& mind,
                             std::string_view reason, const Effects& effects) {
  Body body;
  body.set("reason", std::string(reason));
  if (const auto former = RecordedWriter::load(files, mind))
    body.set(kFormerKeyField, to_hex(bytes_of(former->key.public_key())));
  Writer writer = TRY(generate(files, mind, effects));
  TRY(writer.begin(db, kWriterEvent, std::move(body), effects));
  return writer;
}

Result<void> Writer::note_clone(Database& db) const {
  return db.run(
      "INSERT OR REPLACE INTO local_state SELECT 'cloned_writer', min(number) FROM writers"
      " WHERE key = ?",
      {Blob{bytes_of(public_key())}});
}

Result<std::optional<PublicKey>> former_key_of(Database& db, const PublicKey& writer) {
  const auto first = TRY(db.integer(
      "SELECT position FROM writers JOIN leaves ON writer = number WHERE key = ? AND seq = 0",
      {Blob{bytes_of(writer)}}));
  const Event event = first ? TRY(EventLog(db).read(*first)) : Event{};
  if (!event.body) return std::nullopt;
  return from_hex(event.body->field(kFormerKeyField)).and_then(to_fixed<32>);
}

Result<Writer> Writer::claim(Database& db, const MindFiles& files, const Id& mind,
                             const Effects& effects, Task& task) {
  const auto recorded = RecordedWriter::load(files, mind);
  const auto reason = TRY(reason_to_retire(db, recorded));
  if (recorded && !reason) {
    TRY(sync_unsigned_events(db, *recorded));
    return Writer(recorded->key, mind, files.head());
  }

  const Reason why = reason.value_or(Reason{});
  Writer writer = TRY(start(db, files, mind, why.code, effects));
  task.notice(
      fmt("The mind '{}' now signs with a new key, because {}. If you did not move or "
          "restore it, run `keepstone verify`.",
          files.name, why.explanation));
  return writer;
}

Result<void> Writer::seal(Database& db) const {
  const WriterState state = TRY(WriterState::load(db, public_key())).value_or(WriterState{});
  const auto signed_size =
      TRY(db.integer("SELECT max(size) FROM checkpoints WHERE writer = ?", {state.number}));
  if (signed_size == state.tree.size()) return {};
  const std::string note = sign_checkpoint(state.head(), mind_, key_);

  // Neither write is synced. The events are durable already, so losing a checkpoint only leaves
  // them for the next write to sign. A writer's notes never shrink, so none leaves a tail.
  TRY(TRY(File::open(head_file_, O_WRONLY | O_CREAT)).write(note));
  Transaction transaction = TRY(db.begin_write(/*durable=*/false));
  TRY(db.run("INSERT INTO checkpoints VALUES (?, ?, ?)", {state.number, state.tree.size(), note}));
  return transaction.commit();
}

}  // namespace keepstone
