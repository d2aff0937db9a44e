#include "vault/backup.h"

#include "base/text.h"
#include "memory/absence.h"
#include "vault/twins.h"

namespace keepstone {
namespace {

/// Forgetting one item rewrites this much.
constexpr std::size_t kPackBytes = 4'000'000;

Result<std::string> leaf_at(Database& db, Position position) {
  return to_hex(
      TRY(db.bytes("SELECT hash FROM leaves WHERE position = ?", {position})).value_or(""));
}

bool is_damage(const Error& error) { return error.code == Errc::corrupt; }

/// One change to one shelf, within a read transaction of the mind.
class ShelfUpdate {
 public:
  ShelfUpdate(Store& store, const Shelf& shelf, ShelfManifest so_far, ErasedIds erased, Task& task)
      : manifest(std::move(so_far)),
        store_(store),
        shelf_(shelf),
        eraser_(std::move(erased)),
        task_(task) {}

  Result<void> apply_erasures() {
    TRY(shelf_.save_erasures(eraser_.ids()));
    const bool is_continued = TRY(continues(store_.db, manifest.events(), manifest.last_leaf));
    std::set<Position> due;
    for (const Id& id : eraser_.ids()) {
      if (const auto position = TRY(store_.log.find(id));
          position && !manifest.erased.contains(*position))
        due.insert(*position);
    }
    for (Pack& pack : manifest.packs) {
      const auto next = due.lower_bound(pack.first);
      // Positions say nothing of a backup that the mind has parted from.
      if (is_continued && (next == due.end() || *next > pack.last)) continue;
      Result<std::vector<EventRecord>> records = shelf_.read(pack);
      const bool is_lost = !records && is_damage(records.error()) && is_continued;
      if (is_lost) records = from_mind(pack);
      TRY(rewrite(pack, TRY(std::move(records)), is_lost));
    }
    return {};
  }

  Result<void> mend_packs() {
    for (Pack& pack : manifest.packs) {
      TRY(task_.keep_going());
      if (shelf_.is_whole(pack)) continue;
      task_.notice(
          fmt("Part of the backup in {} was damaged or missing, and has been written again. That "
              "disk may be failing.",
              shelf_.path().string()));
      TRY(rewrite(pack, TRY(from_mind(pack)), true));
    }
    return {};
  }

  Result<void> add_new_events() {
    if (TRY(lacks_bodies_held_elsewhere(store_.db))) {
      return fail(Errc::invalid_input,
                  "This device lacks the text of {}, so its backup would not be whole. Back the "
                  "mind up on a device that holds all of it, or run `keepstone sync` first.",
                  counted(TRY(store_.log.count_withheld()), "event"));
    }
    const Position from = manifest.events();
    const Position last = TRY(store_.log.last());
    std::string lines;
    for (Position position = from + 1; position <= last; ++position) {
      TRY(task_.keep_going());
      task_.report({"Backing up", position - from, last - from});
      EventRecord record = TRY(read_record(store_.db, position));
      add_line(record, lines);
      if (lines.size() >= kPackBytes || position == last)
        manifest.packs.push_back(
            TRY(shelf_.write(manifest.events() + 1, position, std::exchange(lines, {}))));
    }
    manifest.last_leaf = TRY(leaf_at(store_.db, last));
    return {};
  }

  Result<void> commit() {
    TRY(shelf_.save_erasures(eraser_.ids()));
    std::erase_if(manifest.uses,
                  [this](const auto& use) { return manifest.erased.contains(use.first); });
    return shelf_.commit(manifest);
  }

  ShelfManifest manifest;

 private:
  /// Says whether it took the body away.
  bool add_line(EventRecord& record, std::string& lines) {
    const bool goes = record.event.body && eraser_.takes(record.event.envelope);
    if (goes) record.erase_body();
    if (!record.event.body && !record.is_withheld) manifest.erased.insert(record.event.position);
    lines.append(to_line(to_json(record))).push_back('\n');
    return goes;
  }

  Result<std::vector<EventRecord>> from_mind(const Pack& pack) {
    std::vector<EventRecord> records;
    for (Position position = pack.first; position <= pack.last; ++position)
      records.push_back(TRY(read_record(store_.db, position)));
    return records;
  }

  Result<void> rewrite(Pack& pack, std::vector<EventRecord> records, bool has_changed) {
    std::string lines;
    for (EventRecord& record : records) has_changed = add_line(record, lines) || has_changed;
    if (!has_changed) return {};
    pack = TRY(shelf_.write(pack.first, pack.last, std::move(lines)));
    for (const EventRecord& record : TRY(shelf_.read(pack)))
      invariant(!record.event.body || !eraser_.ids().contains(record.event.envelope.id));
    return {};
  }

  Store& store_;
  const Shelf& shelf_;
  Eraser eraser_;
  Task& task_;
};

/// With those that another copy of the mind has told this shelf of.
Result<ErasedIds> with_shelved(const Shelf& shelf, ErasedIds known) {
  Result<ErasedIds> shelved = shelf.erasures();
  if (shelved || !is_damage(shelved.error())) known.merge(TRY(std::move(shelved)));
  return known;
}

/// A shelf's manifest, or if that is lost what its packs say.
struct ShelfContents {
  std::optional<ShelfManifest> manifest;
  bool is_listed = false;
  /// Whether the mind has every event that is there.
  bool is_redundant = false;
};

Result<ShelfContents> contents_of(Store& store, const Shelf& shelf) {
  auto listed = shelf.manifest();
  if (!listed && !is_damage(listed.error())) return std::unexpected(listed.error());
  ShelfContents contents{std::move(listed).value_or(std::nullopt)};
  contents.is_listed = contents.manifest.has_value();
  if (!contents.is_listed) contents.manifest = TRY(shelf.manifest_of_packs());
  const auto& manifest = contents.manifest;
  contents.is_redundant =
      (!manifest || TRY(continues(store.db, manifest->events(), manifest->last_leaf))) &&
      (contents.is_listed || TRY(shelf.reach()) <= TRY(store.log.last()));
  return contents;
}

Result<void> erase_from_shelf(Store& store, const Shelf& shelf, const ErasedIds& known,
                              Task& task) {
  auto [manifest, is_listed, is_redundant] = TRY(contents_of(store, shelf));
  // As a crash leaves a first backup.
  if (!is_listed && is_redundant) return shelf.remove_packs_but({});
  if (!is_listed && (!manifest || manifest->events() < TRY(shelf.reach()))) {
    return fail(Errc::corrupt,
                "{} is damaged, and has events that the mind lacks. Take what you need with "
                "`keepstone restore --salvage`, then delete it.",
                shelf.path().string());
  }
  ShelfUpdate update(store, shelf, std::move(*manifest), TRY(with_shelved(shelf, known)), task);
  TRY(update.apply_erasures());
  return update.commit();
}

/// From every shelf of this mind's but `skipped` and its twins'.
Result<void> erase_from_shelves(Mind& mind, const BackupFolder& folder, const ErasedIds& own,
                                const Path& skipped, Task& task) {
  Store& store = mind.store();
  const std::vector<std::string> twins = TRY(twins_of(mind));
  for (const Path& shelf : TRY(folder.shelves(store.identity.id))) {
    const std::string name = mind_name_on(shelf);
    if (shelf == skipped || std::ranges::contains(twins, name)) continue;
    ErasedIds known = TRY(known_erasures(MindFiles{mind.files().home, name}, store.identity.id));
    known.insert_range(own);
    if (!known.empty()) TRY(erase_from_shelf(store, {shelf, folder, store.identity}, known, task));
  }
  return {};
}

/// The backup to add to: none, if its manifest is lost and the mind can replace all its packs.
Result<ShelfManifest> backup_so_far(Store& store, const Shelf& shelf, Task& task) {
  auto [manifest, is_listed, is_redundant] = TRY(contents_of(store, shelf));
  if (!is_redundant) {
    return fail(Errc::invalid_input,
                "The backup in {} has events that this mind lacks, so it was kept as it is. "
                "Restore it to get them back, or back up to another folder.",
                shelf.path().string());
  }
  if (is_listed) return std::move(*manifest);
  if (Shelf::has_a_manifest(shelf.path()))
    task.notice(fmt("The manifest in {} was damaged, so the backup has been written anew.",
                    shelf.path().string()));
  return ShelfManifest{.mind = store.identity.id};
}

}  // namespace

Result<bool> continues(Database& db, Position events, std::string_view last_leaf) {
  return TRY(leaf_at(db, events)) == last_leaf;
}

Result<BackedUp> back_up(Mind& mind, const BackupFolder& folder, Task& task) {
  Store& store = mind.store();
  TRY(folder.keep_up());
  // Taken between two writes, so that the last one is signed.
  std::optional<FileLock> turn(TRY(FileLock::acquire(mind.files().lock())));
  const Transaction snapshot = TRY(mind.read());
  turn.reset();

  const ErasedIds known = TRY(erasures_of(mind));
  const Shelf shelf(folder.shelf_for(store.identity.id, mind.files().name), folder, store.identity);
  TRY(erase_from_shelves(mind, folder, known, shelf.path(), task));
  ShelfUpdate update(store, shelf, TRY(backup_so_far(store, shelf, task)),
                     TRY(with_shelved(shelf, known)), task);
  ShelfManifest& manifest = update.manifest;
  const Position before = manifest.events();
  TRY(update.apply_erasures());
  TRY(update.mend_packs());
  TRY(update.add_new_events());
  manifest.name = mind.files().name;
  manifest.made_at = mind.effects().now();
  manifest.was_encrypted = mind.storage_key().has_value();
  manifest.uses = TRY(read_uses(store.db));
  TRY(update.commit());
  return BackedUp{manifest.events(), manifest.events() - before};
}

Result<void> erase_from_backup(Mind& mind, const BackupFolder& folder, Task& task) {
  const Transaction snapshot = TRY(mind.read());
  return erase_from_shelves(mind, folder, TRY(erasures_of(mind)), {}, task);
}

}  // namespace keepstone
