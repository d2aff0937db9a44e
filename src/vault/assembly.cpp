#include "vault/assembly.h"

#include "base/chunks.h"
#include "log/appender.h"
#include "log/branches.h"
#include "log/format.h"
#include "log/writer.h"
#include "memory/selection.h"
#include "memory/verification.h"
#include "memory/views.h"

namespace keepstone {
namespace {

Path assembly_folder(const Path& home) { return vault_folder(home) / "draft"; }

}  // namespace

Assembly::Assembly(MindFiles files, const StorageKey& key, ErasedIds erased, Effects effects)
    : files_(std::move(files)),
      key_(key),
      effects_(std::move(effects)),
      cleanup_(nullptr, [folder = files_.home](void*) { std::ignore = remove_folder(folder); }),
      erased_(std::move(erased)) {}

Result<Assembly> Assembly::begin(const MindFiles& target, const StorageKey& key, ErasedIds erased,
                                 const Effects& effects) {
  TRY(discard_assemblies(target.home));
  Assembly assembly({assembly_folder(target.home), target.name}, key, std::move(erased), effects);
  TRY(create_private_folder(assembly.files_.home));
  Database& db =
      assembly.db_.emplace(TRY(create_mind_file(assembly.files_.mind(), effects.vfs, key)));
  TRY(migrate(db, migrations()));
  assembly.loading_.emplace(TRY(db.begin_write()));
  return assembly;
}

Result<void> Assembly::add(EventRecord record) {
  const Event& event = record.event;
  if (event.body && erased_.contains(event.envelope.id)) {
    stripped_.insert(event.envelope.id);
    record.erase_body();
  }
  if (TRY(db_->integer("SELECT 1 FROM envelopes WHERE position = ? OR id = ?",
                       {event.position, event.envelope.id.text()})))
    return fail(Errc::corrupt, "Event {} is there twice.", event.envelope.id.text());
  TRY(insert_envelope(*db_, event.position, event.envelope, encode(event.envelope)));
  if (!record.checkpoint.empty()) checkpoints_[event.position] = std::move(record.checkpoint);
  if (record.follows) predecessors_[event.position] = *record.follows;
  if (!event.body) {
    TRY(db_->run("INSERT INTO bodies VALUES (?, NULL, NULL)", {event.position}));
    if (!record.is_withheld || erased_.contains(event.envelope.id)) return {};
    return EventLog(*db_).withhold_body(event.position, /*is_wanted=*/true);
  }
  return db_->run("INSERT INTO bodies VALUES (?, ?, ?)",
                  {event.position, Blob{bytes_of(record.salt)}, Blob{encode(*event.body)}});
}

/// Fills the writers' tables. Gives a ref to each event with no body that no erasure names.
Result<std::vector<Ref>> Assembly::index_and_erase(Task& task) {
  const EventLog log(*db_);
  Grafter grafter = TRY(Grafter::open(*db_));
  Eraser eraser(stripped_);
  ErasedIds unnamed;
  for (Position position = 1, last = TRY(log.last()); position <= last; ++position) {
    TRY(task.keep_going());
    const Envelope envelope = TRY(log.read_envelope(position).transform_error([&](Error cause) {
      if (cause.code == Errc::corrupt)
        cause.message = fmt("The event at position {} is missing.", position);
      return cause;
    }));
    const bool has_body = TRY(log.has_body(position));
    const bool goes = (has_body || stripped_.contains(envelope.id)) && eraser.takes(envelope);
    if (goes && has_body) TRY(log.erase_body(position));
    if (TRY(log.is_erased(position))) unnamed.insert(envelope.id);
    for (const Id& named : envelope.targets(RefType::erases)) unnamed.erase(named);

    const auto fork = predecessors_.find(position);
    const Branch& branch =
        *TRY(grafter.add(position, envelope, leaf_hash(encode(envelope)),
                         fork == predecessors_.end() ? std::nullopt : std::optional(fork->second)));
    if (const auto note = checkpoints_.find(position); note != checkpoints_.end())
      TRY(grafter.add_checkpoint(branch, note->second));
  }
  TRY(grafter.finish());
  stripped_ = eraser.ids();
  std::vector<Ref> refs;
  for (const Id& id : unnamed) refs.push_back({RefType::erases, id});
  return refs;
}

Result<void> Assembly::record_erasures(const std::vector<Ref>& refs, const Id& mind) {
  Task quiet;
  const Writer writer = TRY(Writer::claim(*db_, files_, mind, effects_, quiet));
  Transaction transaction = TRY(db_->begin_write());
  Appender appender = TRY(Appender::open(*db_, writer.public_key(), effects_));
  for (const auto part : chunks_of(refs, kMostRefsPerEvent)) {
    // The home's list does not say which were moved, and another device may hold their copies.
    TRY(appender.append({.type = kErasureEvent,
                         .refs = {part.begin(), part.end()},
                         .flags = kMustUnderstand,
                         .extensions = {{std::string(kKeepsCopies), "1"}}}));
  }
  TRY(appender.finish());
  TRY(transaction.commit());
  return writer.seal(*db_);
}

Result<std::int64_t> Assembly::finish(const UseCounts& uses, Task& task) {
  const std::size_t never_written = stripped_.size();
  const std::vector<Ref> unnamed = TRY(index_and_erase(task));
  TRY(loading_->commit());
  loading_.reset();
  if (!std::ranges::all_of(TRY(EventLog(*db_).kinds_to_understand()), is_understood))
    return fail(Errc::needs_upgrade, "A later Keepstone wrote this mind. Upgrade Keepstone.");
  const MindIdentity identity = TRY(EventLog(*db_).identity());
  if (!unnamed.empty()) TRY(record_erasures(unnamed, identity.id));
  // What went along with those was written first, and pages may keep stale copies of it.
  if (stripped_.size() > never_written) TRY(db_->script("VACUUM"));

  Store store(std::move(*db_), identity);
  db_.reset();
  Transaction transaction = TRY(store.db.begin_write());
  TRY(rebuild_views(store, task));
  for (const auto& [position, count] : uses) {
    TRY(store.db.run("INSERT OR IGNORE INTO uses SELECT position, ? FROM items WHERE position = ?",
                     {count, position}));
  }
  TRY(transaction.commit());
  TRY(keep_a_wal(store.db));
  return std::ssize(unnamed);
}

Result<void> Assembly::verify(Task& task) const {
  Task quiet{task.on_progress, task.cancel};
  const Verification verdict = TRY(verify_mind_with(key_, files_, effects_, quiet));
  if (verdict.problems.empty()) return {};
  return fail(Errc::corrupt, "{}", verdict.problems.front());
}

bool has_an_assembly(const Path& home) { return path_exists(assembly_folder(home)); }

Result<void> discard_assemblies(const Path& home) { return remove_folder(assembly_folder(home)); }

Result<void> remove_folder(const Path& folder) {
  if (!path_exists(folder)) return {};
  std::error_code fault;
  std::filesystem::remove_all(folder, fault);
  if (fault) return fail(Errc::io, "Cannot remove {}: {}.", folder.string(), fault.message());
  return sync_folder(folder.parent_path());
}

}  // namespace keepstone
