#include "memory/scrub.h"

#include "memory/local_state.h"

namespace keepstone {
namespace {

enum Step : std::uint8_t { kDone = 0, kEmptyTheWal = 1, kRewriteTheFile = 2 };

}  // namespace

Result<void> empty_the_wal(Database& db, int patience_milliseconds) {
  const int usual = db.wait_up_to(patience_milliseconds);
  // A reader raises no error here. It shows only as a flag in the result.
  auto blocked = db.integer("PRAGMA wal_checkpoint(TRUNCATE)");
  db.wait_up_to(usual);
  if (TRY(std::move(blocked)) != 0) {
    return fail(Errc::busy, "Another program is in the middle of reading the mind.");
  }
  return {};
}

Result<void> owe_scrub(Database& db) { return kScrubStep.set(db, kRewriteTheFile); }

Result<bool> is_scrub_owed(Database& db) { return TRY(kScrubStep.get(db)) != kDone; }

Result<void> scrub(Database& db, int patience_milliseconds) {
  const std::int64_t step = TRY(kScrubStep.get(db));
  if (step == kDone) return {};
  // Done first as well: the plain text then goes even when there is no room to rewrite the file.
  TRY(empty_the_wal(db, patience_milliseconds));
  if (step != kEmptyTheWal) {
    // The whole file passes through the cache, and each of a server's connections would keep it.
    TRY(db.script("VACUUM; PRAGMA shrink_memory"));
    TRY(kScrubStep.set(db, kEmptyTheWal));
    TRY(empty_the_wal(db, patience_milliseconds));
  }
  return kScrubStep.set(db, kDone);
}

}  // namespace keepstone
