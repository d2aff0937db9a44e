#include "api/sync/aftermath.h"

#include <fcntl.h>

#include "api/backups.h"
#include "api/embedding.h"
#include "api/sync/peer_book.h"
#include "api/tick.h"
#include "sync/membership.h"
#include "sync/merger.h"
#include "wiki/concurrent_edits.h"

namespace keepstone {
namespace {

Path aftermath_mark(const MindFiles& files) { return sync_file(files, ".arrived"); }
/// What the mark is called while its work is being done.
Path taken_mark(const MindFiles& files) { return sync_file(files, ".settling"); }

Result<bool> settle(Call& call, Mind& mind, bool has_erased) {
  if (has_erased) {
    for (std::string& pending : erase_from_backups(call, mind).pending)
      call.task.notice(std::move(pending));
  }
  const PublicKey own = TRY(mind.signing_key(call.task)).public_key();
  TRY(merge_pages(mind, own, call.task));
  bool is_asked = false;
  {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(Roster::load(mind.store().db)).is_merger(own)) {
      is_asked = !TRY(open_submissions(mind.store())).empty();
      TRY(alert_tick(mind.files()));
    }
  }
  TRY(embed_after_write(call, mind));
  return is_asked;
}

}  // namespace

Result<std::int64_t> merge_pages(Mind& mind, const PublicKey& own, Task& task) {
  std::set<Origin> pages;
  {
    const Transaction snapshot = TRY(mind.read());
    Database& db = mind.store().db;
    if (!check_may_govern(TRY(Roster::load(db)), own)) return 0;
    Rows rows = TRY(db.query(
        "SELECT e.origin FROM items CROSS JOIN envelopes shown USING (position)"
        " CROSS JOIN envelopes e ON e.origin = shown.origin CROSS JOIN leaves l"
        " ON l.position = e.position WHERE kind = ? AND kind != 0 AND status = 0 GROUP BY 1"
        " HAVING count(DISTINCT l.writer) > 1",
        {std::to_underlying(Kind::page)}));
    while (TRY(rows.next())) pages.insert(to_fixed<16>(rows.bytes(0)).value_or(Origin{}));
  }
  return pages.empty() ? 0 : merge_concurrent_edits(mind, pages, task);
}

Result<void> owe_aftermath(const MindFiles& files, bool has_erased) {
  TRY(create_private_folder(sync_folder_of(files.home)));
  const File mark = TRY(File::open(aftermath_mark(files), O_WRONLY | O_CREAT | O_APPEND));
  return has_erased ? mark.write("erased\n") : Result<void>();
}

bool is_aftermath_owed(const MindFiles& files) {
  return path_exists(aftermath_mark(files)) || path_exists(taken_mark(files));
}

Result<bool> do_aftermath(Call& call) {
  const MindFiles files = call.session.files();
  if (!is_aftermath_owed(files)) return false;
  // Whoever holds this is at the work, so a taken mark that nobody holds is a crash's.
  const Result<FileLock> alone = FileLock::acquire_if_free(sync_file(files, ".settle-lock"));
  if (!alone && alone.error().code == Errc::busy) return false;
  if (!alone) return std::unexpected(alone.error());
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  // What arrives from now on leaves a mark of its own. A backup that is behind shows without one.
  const bool has_erased = size_on_disk(aftermath_mark(files)) + size_on_disk(taken_mark(files)) > 0;
  if (path_exists(aftermath_mark(files)))
    TRY(rename_durably(aftermath_mark(files), taken_mark(files)));
  Result<bool> is_asked = settle(call, mind, has_erased);
  // A fault is reported once. Only a crash or an interruption leaves the work owed.
  if (call.task.keep_going()) TRY(remove_file(taken_mark(files)));
  return is_asked;
}

Result<void> settle_arrivals(Call& call) {
  if (TRY(do_aftermath(call))) {
    call.task.notice(
        "Another device has asked this one, the merger, to consolidate. Run `keepstone "
        "consolidate`.");
  }
  return {};
}

void audit_sync(Home& home, const std::string& mind, const std::string& with, std::int64_t sent,
                std::int64_t received, std::string_view outcome) {
  home.audit().note(
      {.at = home.effects().now(),
       .who = std::string(kKeepstoneItself),
       .transport = "sync",
       .operation = "sync",
       .minds = mind,
       .outcome = std::string(outcome),
       .about = with,
       .details = {{"sent", std::to_string(sent)}, {"received", std::to_string(received)}}});
}

}  // namespace keepstone
