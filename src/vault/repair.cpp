#include "vault/repair.h"

#include "log/format.h"
#include "log/merkle.h"
#include "log/verify.h"
#include "log/writer.h"
#include "memory/replacement.h"

namespace keepstone {
namespace {

/// A backup's records, a pack at a time. One that is damaged has none.
class SpareParts {
 public:
  SpareParts(const Shelf& shelf, ShelfManifest whole)
      : manifest(std::move(whole)), shelf_(&shelf) {}

  const EventRecord* at(Position position) {
    const auto pack = std::ranges::lower_bound(manifest.packs, position, {}, &Pack::last);
    if (pack == manifest.packs.end()) return nullptr;
    if (std::exchange(first_, pack->first) != pack->first)
      records_ = shelf_->read(*pack).value_or(std::vector<EventRecord>());
    return records_.empty() ? nullptr : &records_[static_cast<std::size_t>(position - first_)];
  }

  ShelfManifest manifest;

 private:
  const Shelf* shelf_;
  Position first_ = 0;
  std::vector<EventRecord> records_;
};

class Mender {
 public:
  Mender(const MindFiles& files, const StorageKey& key, const Effects& effects)
      : files_(files),
        key_(key),
        effects_(effects),
        db_(open_mind_file(files.mind(), effects.vfs, key)) {
    if (db_) db_->leave_untouched();
  }

  Result<void> consult(std::span<const Shelf> shelves) {
    if (!db_ && db_.error().code != Errc::corrupt) return std::unexpected(db_.error());
    if (db_) mind_ = recover_mind_id(*db_).value_or(Id{});
    for (const Shelf& shelf : shelves) {
      auto manifest = shelf.manifest().value_or(std::nullopt);
      if (!manifest || !is_this_mind(manifest->mind) || has_parted_from(*manifest)) continue;
      mind_ = manifest->mind;
      backups_.emplace_back(shelf, std::move(*manifest));
    }
    if (db_) erased_.merge(erased_in_log(*db_).value_or(ErasedIds()));
    erased_.merge(TRY(known_erasures(files_, mind_)));
    return {};
  }

  Result<Mended> mend(Task& task) {
    const std::optional<RecordedWriter> own = RecordedWriter::load(files_, mind_);
    const auto own_last =
        db_ ? EventLog(*db_).last() : Result<Position>(std::unexpected(db_.error()));
    if (!own_last && !(own && own->head))
      return fail(
          Errc::corrupt,
          "Its file cannot be read, and this home has no record of how many events it had.");
    Mended mended{own_last.value_or(0)};
    for (const SpareParts& backup : backups_)
      mended.events = std::max(mended.events, backup.manifest.events());
    if (mended.events == 0) return fail(Errc::corrupt, "No backup of it can be read.");

    Assembly assembly = TRY(Assembly::begin(files_, key_, erased_, effects_));
    for (Position position = 1; position <= mended.events; ++position) {
      TRY(task.keep_going());
      task.report({"Mending", position, mended.events});
      TRY(assembly.add(TRY(best_record(position, mended))));
    }
    TRY(assembly.finish(db_ ? read_uses(*db_).value_or(UseCounts()) : UseCounts(), task));
    TRY(verify_as_ours(assembly, own.has_value(), task));
    // So that a crash while it is replaced loses none of it.
    if (db_) std::ignore = db_->integer("PRAGMA wal_checkpoint(TRUNCATE)");
    db_ = fail(Errc::io, "It is closed.");
    TRY(replace_mind_file(files_, assembly.files().mind()));
    return mended;
  }

 private:
  [[nodiscard]] bool is_this_mind(const Id& id) const {
    // With the file gone, the writer's key still says which mind it was.
    if (RecordedWriter::load(files_, id)) return true;
    return id == mind_ || (mind_ == Id{} && !path_exists(files_.key()));
  }

  bool has_parted_from(const ShelfManifest& manifest) {
    const std::optional<EventRecord> newest = own_record(manifest.events());
    return newest &&
           to_hex(bytes_of(leaf_hash(encode(newest->event.envelope)))) != manifest.last_leaf;
  }

  std::optional<EventRecord> own_record(Position position) {
    if (!db_) return std::nullopt;
    Result<EventRecord> record = read_record(*db_, position);
    if (!record || record->event.position != position) return std::nullopt;
    return std::move(*record);
  }

  Result<EventRecord> best_record(Position position, Mended& mended) {
    std::optional<EventRecord> own = own_record(position);
    const bool is_whole =
        own && (own->event.body || own->is_withheld || erased_.contains(own->event.envelope.id));
    // A backup's copy is preferred, because a forger can make an event agree with its own hashes.
    for (SpareParts& backup : backups_) {
      const EventRecord* kept = backup.at(position);
      if (kept == nullptr) continue;
      if (!is_whole || own->event.envelope != kept->event.envelope) ++mended.taken;
      // Another copy of the mind may have erased it there, and a repair takes nothing away.
      const bool is_only_here =
          is_whole && own->event.envelope == kept->event.envelope && !kept->event.body;
      EventRecord record = is_only_here ? *own : *kept;
      record.checkpoint = kept->checkpoint;
      if (record.checkpoint.empty() && own && is_signed(*own)) record.checkpoint = own->checkpoint;
      return record;
    }
    if (is_whole) {
      if (!is_signed(*own)) own->checkpoint.clear();
      return std::move(*own);
    }
    return salvage(position);
  }

  [[nodiscard]] bool is_signed(const EventRecord& record) const {
    return open_checkpoint(record.checkpoint, mind_, record.event.envelope.writer).has_value();
  }

  /// For an event that no backup has, and of which only the bookkeeping may be damaged.
  Result<EventRecord> salvage(Position position) {
    const auto envelope =
        db_ ? EventLog(*db_).read_envelope(position) : std::unexpected(db_.error());
    if (!envelope)
      return fail(Errc::corrupt, "The event at position {} is lost, and no backup has it.",
                  position);
    if (erased_.contains(envelope->id)) return EventRecord{{position, *envelope}};
    Result<Event> event = EventLog(*db_).read(position);
    if (!event || !event->body) {
      return fail(Errc::corrupt,
                  "Event {0} is damaged, and no backup has it. `keepstone forget {0}` gives it up.",
                  envelope->id.text());
    }
    const auto salt = TRY(db_->bytes("SELECT salt FROM bodies WHERE position = ?", {position}));
    return EventRecord{std::move(*event), salt.and_then(to_fixed<16>).value_or(Salt{})};
  }

  Result<void> verify_as_ours(const Assembly& assembly, bool has_a_key, Task& task) const {
    const MindFiles& draft = assembly.files();
    if (has_a_key && path_exists(files_.head())) {
      TRY(create_private_folder(draft.key().parent_path()));
      TRY(replace_file(draft.key(), TRY(read_file(files_.key()))));
      TRY(replace_file(draft.head(), TRY(read_file(files_.head()))));
    }
    return assembly.verify(task).transform_error([](Error cause) {
      cause.message = cause.message.substr(0, cause.message.find(" If you put back"));
      return cause;
    });
  }

  const MindFiles& files_;
  const StorageKey& key_;
  const Effects& effects_;
  Result<Database> db_;
  Id mind_;
  ErasedIds erased_;
  std::vector<SpareParts> backups_;
};

}  // namespace

Result<Mended> repair_mind(const MindFiles& files, const StorageKey& key,
                           std::span<const Shelf> shelves, const Effects& effects, Task& task) {
  const FileLock lock = TRY(FileLock::acquire(files.lock()));
  Mender mender(files, key, effects);
  TRY(mender.consult(shelves));
  return mender.mend(task);
}

}  // namespace keepstone
