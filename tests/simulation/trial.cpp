#include "simulation/trial.h"

#include "log/storage_keys.h"
#include "memory/encryption.h"
#include "memory/item.h"
#include "memory/verification.h"
#include "vault/backup.h"
#include "vault/restore.h"

namespace keepstone {
namespace {

/// Bits of a seed.
constexpr unsigned kEncrypted = 1;
constexpr unsigned kOldWal = 2;
constexpr unsigned kEarlierBackup = 2;
constexpr unsigned kDecrypts = 2;
constexpr unsigned kSmallCache = 4;

constexpr std::string_view kBackupPassphrase = "for the simulation";
constexpr std::uint8_t kLeastWork = 2;
const char* const kSecretWord = "Quillbank";

/// Leaves out ids and new writers, which a fault may change without harm.
Result<std::vector<std::string>> log_of(Mind& mind, Position last = INT64_MAX) {
  std::vector<std::string> lines;
  last = std::min(last, TRY(mind.store().log.last()));
  for (Position position = 2; position <= last; ++position) {
    const Event event = TRY(mind.store().log.read(position));
    if (event.envelope.type == kWriterEvent) continue;
    lines.push_back(fmt("{} {}", event.envelope.type,
                        event.body ? event.body->field(field::kText) : "(erased)"));
  }
  return lines;
}

Result<void> promise(bool is_kept, std::string_view otherwise) {
  if (is_kept) return {};
  return fail(Errc::internal, "{}", otherwise);
}

Result<void> lacks(const DiskImage& image, std::string_view word, std::string_view when) {
  for (const auto& [path, content] : image) {
    if (content && content->contains(word))
      return fail(Errc::internal, "{} can be read in {} {}", word, path.filename().string(), when);
  }
  return {};
}

}  // namespace

Trial::Trial(Deed deed, std::uint64_t seed) : deed_(deed), seed_(seed), life_(seed) {
  prepare();
  start_ = read_image(life_.root);
  learn_what_may_be_seen();
}

Effects Trial::effects_on(const char* vfs, std::uint64_t attempt) const {
  Effects effects = seeded_effects(seed_ + (attempt << 32));
  effects.now = [now = effects.now] { return now() + kDay; };
  effects.vfs = vfs;
  return effects;
}

void Trial::prepare() {
  const Effects effects = seeded_effects(seed_);
  Task task;
  sentence_ = fmt("{} {} says so.", life_.sentence(), Life::kSpeaker);
  history_ = life_.history(3 + (life_.random() % 10));
  if (has(kEncrypted)) must(life_.encrypt(effects));
  if (deed_ == Deed::create) return;
  Mind mind = must(Mind::open_or_create(life_.files, effects, task));
  must(import_history(mind, life_.history(3 + (life_.random() % 4), "I bank at Quillbank.")));
  if (deed_ != Deed::consolidate) must(consolidate_without_model(mind));
  must(remember_text(mind, life_.sentence()));
  if (deed_ == Deed::backup) {
    folder_ =
        must(BackupFolder::create(life_.root / "backup", kBackupPassphrase, effects, kLeastWork));
    if (has(kEarlierBackup)) {
      must(back_up(mind, folder_, task));
      backed_up_.push_back(must(items_in(mind)));
      must(forget_matching(mind, kSecretWord));
      backed_up_.push_back(must(items_in(mind)));
      must(import_history(mind, history_));
    }
  } else if (has(kOldWal)) {
    mind.store().db.leave_untouched();
  }
}

void Trial::learn_what_may_be_seen() {
  Task task;
  const Effects real = effects_on("");
  Position before = 1;
  logs_.emplace_back();
  if (deed_ != Deed::create) {
    Mind mind = must(Mind::open(life_.files, real, task));
    logs_.front() = must(log_of(mind));
    before = must(mind.store().log.last());
  }
  {
    const SimulatedDisk disk(life_.root, start_);
    invariant(must(act(effects_on(SimulatedDisk::kVfs))) == Ending::done);
    steps_ = disk.steps;
  }
  key_after_ = FileHeader::of(life_.files.mind()).key;
  Mind mind = must(Mind::open(life_.files, real, task));
  items_after_ = must(items_in(mind));
  // Each commit is followed by a checkpoint.
  for (const Position end : must(mind.store().db.integers(
           "SELECT size FROM checkpoints WHERE size > ? ORDER BY size", {before})))
    logs_.push_back(must(log_of(mind, end)));
  invariant(logs_.size() > 1 || deed_ == Deed::backup || deed_ == Deed::convert);
}

Result<Trial::Ending> Trial::act(const Effects& effects, SimulatedDisk* dies_on_answer) {
  Task task;
  if (deed_ == Deed::convert) {
    TRY(has(kEncrypted) && has(kDecrypts) ? decrypt_mind(life_.files, effects, task)
                                          : life_.encrypt(effects));
    return Ending::done;
  }
  Mind mind = TRY(Mind::open_or_create(life_.files, effects, task));
  // Pages then reach the WAL before their commit, and VACUUM needs its temporary file.
  if (has(kSmallCache)) TRY(mind.store().db.script("PRAGMA cache_size = 12"));
  bool is_finished = true;
  switch (deed_) {
    case Deed::import: TRY(import_history(mind, history_)); break;
    case Deed::consolidate: TRY(consolidate_without_model(mind)); break;
    case Deed::backup: TRY(back_up(mind, folder_, task)); break;
    case Deed::forget: is_finished = TRY(forget_matching(mind, kSecretWord)); break;
    default: TRY(remember_text(mind, sentence_));
  }
  // Closing the mind would sync it.
  if (dies_on_answer != nullptr) dies_on_answer->fault = Fault::dead;
  return is_finished ? Ending::done : Ending::pending;
}

std::vector<Mishap> Trial::mishaps() const {
  std::vector<Mishap> all;
  for (std::size_t step = 0; step <= steps_.size(); ++step) {
    const auto kind = step < steps_.size() ? std::optional(steps_[step].kind) : std::nullopt;
    // The program goes on after these two, and the power is cut once it has answered.
    const auto in_turn = static_cast<Unsynced>((step + seed_) % 3);
    if (kind) all.push_back({Fault::error, step, in_turn});
    if (kind == FileStep::Kind::write) all.push_back({Fault::full, step, in_turn});
    // A crash before a read leaves what a crash after it does.
    if (kind == FileStep::Kind::read) continue;
    for (const Unsynced unsynced : {Unsynced::lost, Unsynced::partly_kept, Unsynced::kept})
      all.push_back({Fault::dead, step, unsynced});
    if (kind && kind != FileStep::Kind::write && deed_ != Deed::convert)
      all.push_back({Fault::dead, step, Unsynced::lost, true});
  }
  return all;
}

std::string Trial::describe(const Mishap& mishap) const {
  constexpr std::array kFaults = {"no fault", "an error", "a full disk", "a crash"};
  constexpr std::array kKinds = {"open", "read",   "write",  "truncate",
                                 "sync", "rename", "remove", "make"};
  constexpr std::array kFates = {"lost", "partly kept", "kept"};
  const std::string step = mishap.step < steps_.size()
                               ? fmt("{} {}", kKinds[std::to_underlying(steps_[mishap.step].kind)],
                                     steps_[mishap.step].path.filename().string())
                               : "the end";
  return fmt("{}, seed {}: {} at step {} of {} ({}), {}unsynced writes {}",
             kDeedNames[std::to_underlying(deed_)], seed_,
             kFaults[std::to_underlying(mishap.fault)], mishap.step, steps_.size(), step,
             mishap.is_retried ? "a retry, " : "", kFates[std::to_underlying(mishap.unsynced)]);
}

std::string Trial::run(const Mishap& mishap) {
  DiskImage image;
  Ending ending = Ending::failed;
  {
    SimulatedDisk disk(life_.root, start_);
    disk.fault = mishap.fault;
    disk.faulty_step = mishap.step;
    disk.unsynced_ending = unsynced_ending;
    if (key_after_) disk.watched_word = Life::kSpeaker;
    ending = act(effects_on(SimulatedDisk::kVfs)).value_or(Ending::failed);
    if (mishap.is_retried) {
      disk.fault = Fault::none;
      const Result<Ending> retried = act(effects_on(SimulatedDisk::kVfs, 2), &disk);
      if (!retried) return retried.error().during("Trying again").message;
      ending = Ending::done_twice;
    }
    // Until a plain mind is converted, its own file and spare copy are still written to.
    const auto is_leak = [&](const Path& path) {
      return has(kEncrypted) || path.empty() || path.filename().native().contains(".mind.new");
    };
    if (std::ranges::any_of(disk.word_written_to, is_leak)) return "text was written in the clear";
    std::mt19937_64 random((mishap.draw << 48) + (seed_ << 32) + (mishap.step * 4) +
                           std::to_underlying(mishap.fault));
    image = disk.model.after_crash(mishap.unsynced, random);
  }
  if (ending != Ending::failed) ++acknowledged;
  // Recovery depends on nothing but the files, so those that have passed need not be tried again.
  Hash digest{std::to_underlying(ending)};
  for (const auto& [path, content] : image)
    digest = hmac(digest, {path.native(), content ? std::string_view(*content) : "/"});
  if (checked_.contains(digest)) return "";
  ++distinct;
  if (const auto checked = check(ending, image); !checked) return checked.error().message;
  checked_.insert(digest);
  return "";
}

Result<void> Trial::check(Ending ending, const DiskImage& image) {
  write_image(life_.root, image);
  if (ending >= Ending::done && deed_ == Deed::forget)
    TRY(lacks(image, kSecretWord, "after the receipt"));
  if (ending >= Ending::done && key_after_) TRY(lacks(image, Life::kSpeaker, "once encrypted"));
  TRY(check_keys(ending));
  const bool is_whole = TRY(check_mind(ending));
  if (deed_ == Deed::forget && is_whole)
    TRY(lacks(read_image(life_.root), kSecretWord, "after the next command"));
  if (deed_ == Deed::backup) TRY(check_backup(ending));
  if (is_whole && deed_ != Deed::backup && deed_ != Deed::convert) return {};
  if (deed_ == Deed::convert && FileHeader::of(life_.files.mind()).key == key_after_) return {};

  const Effects again = effects_on("", 2);
  TRY(act(again).transform_error([](const Error& cause) { return cause.during("Trying again"); }));
  if (deed_ == Deed::backup) return check_backup(Ending::done);
  Task task;
  Mind mind = TRY(Mind::open(life_.files, again, task));
  return promise(TRY(items_in(mind)) == items_after_, "trying again gave other items");
}

Result<void> Trial::check_keys(Ending ending) const {
  // This process has seen every key, so that the mind opens proves nothing of them.
  const Protection protection = TRY(Protection::of(life_.files));
  TRY(promise(
      !protection.named || (protection.wrapped && protection.wrapped->id == protection.named),
      "no wrapped key goes with the mind"));
  return promise(ending == Ending::failed || protection.named == key_after_,
                 "the mind lacks its acknowledged key");
}

/// Says whether all of the deed is there.
Result<bool> Trial::check_mind(Ending ending) {
  if (deed_ == Deed::create && ending == Ending::failed && !Mind::exists(life_.files)) return false;
  Task task;
  const Effects real = effects_on("");
  const Lines problems = TRY(verify_mind(life_.files, real, task)).problems;
  if (!problems.empty()) return fail(Errc::corrupt, "verify: {}", problems.front());
  Mind mind = TRY(Mind::open(life_.files, real, task));
  const Lines log = TRY(log_of(mind));
  // A retry adds events of its own, so then the items have to tell.
  const bool was_retried = ending == Ending::done_twice;
  TRY(promise(was_retried || std::ranges::contains(logs_, log),
              "the log has part of a write, or lost an older one"));
  const bool is_whole = was_retried ? TRY(items_in(mind)) == items_after_ : log == logs_.back();
  TRY(promise(is_whole || ending == Ending::failed, "an acknowledged write was lost"));
  TRY(promise(!is_whole || TRY(items_in(mind)) == items_after_, "the items are not those written"));

  Mind spare =
      TRY(Mind::from_spare(life_.files, real, task).transform_error([](const Error& cause) {
        return cause.during("The spare copy");
      }));
  for (const std::string& line : TRY(items_in(spare)))
    TRY(promise(!line.ends_with("(damaged)"), "the spare copy is damaged"));
  return is_whole;
}

Result<void> Trial::check_backup(Ending ending) {
  Task task;
  const Effects real = effects_on("");
  const auto stored = stored_in(TRY(UnlockedBackup::open(folder_.path, kBackupPassphrase)), task);
  if (!stored && backed_up_.empty() && ending == Ending::failed) return {};
  if (!stored) return std::unexpected(stored.error().during("The backup"));
  const MindFiles elsewhere{life_.outside / "restored", "personal"};
  std::filesystem::remove_all(elsewhere.home);
  TRY(restore_mind(stored->front(), elsewhere, effects_on("", 3), task));
  Mind mind = TRY(Mind::open(elsewhere, real, task));
  const Lines items = TRY(items_in(mind));
  return promise(items == items_after_ ||
                     (ending == Ending::failed && std::ranges::contains(backed_up_, items)),
                 "the backup restores to neither the last one acknowledged nor this one");
}

}  // namespace keepstone
