#include "api/audit/evidence.h"

#include "access/consent.h"
#include "access/pseudonyms.h"
#include "consolidate/journal.h"
#include "memory/backlog.h"
#include "vault/backup_register.h"
#include "vault/erased_ids.h"

namespace keepstone {
namespace {

constexpr std::size_t kDecisionsListed = 20;

void count_entry(AuditEntry entry, LogEvidence& log) {
  const Access& access = entry.access;
  ++log.entries;
  if (access.who == kKeepstoneItself) {
    if (access.action == "lost") log.lost += access.count("entries");
    if (access.detail("intact") == "no") ++log.altered_copies;
    return;
  }
  CallerActivity& caller = log.callers[access.who];
  caller.last = std::max(caller.last, access.at);
  if (access.outcome == "ok") ++caller.done[std::string(effect_of(access))];
  if (access.outcome == "ok" && !access.has_option("dry_run")) {
    const std::string command = command_of(access);
    ++log.commands[command];
    if (access.who.empty()) ++log.owners_commands[command];
    if (access.transport == "proxy" && access.operation == "context") ++log.proxied_chats;
  }
  const std::string decision(decision_of(access));
  if (decision.empty()) return;
  ++log.decisions[decision];
  if (decision == "refused") {
    ++caller.refused;
    ++log.refusals[access.outcome];
  }
  if (log.latest_decisions.size() < kDecisionsListed)
    log.latest_decisions.push_back(std::move(entry));
}

Result<void> read_log(Database& db, const AuditFilter& period, LogEvidence& log) {
  log.ends = TRY(chain_ends(db));
  log.first_break = TRY(first_break_in(db));
  log.oldest = TRY(db.integer("SELECT min(at) FROM audit"));
  const Pseudonyms pseudonyms = TRY(Pseudonyms::load(db));
  log.erased_names =
      std::ranges::count_if(pseudonyms.names, [](const auto& each) { return !each.second; });
  return scan_audit(db, period, [&](AuditEntry entry) {
    count_entry(std::move(entry), log);
    return true;
  });
}

Result<void> count_standing_items(Store& store, MindEvidence& sum, Task& task) {
  const Items items(store, Scope::everything());
  for (const ItemRow& row : TRY(items.list({.kind = Kind::fact}))) {
    TRY(task.keep_going());
    if (row.status == Status::contested) ++sum.contested;
    const Item fact = TRY(items.load(row));
    if (!fact.body.field(field::kModel).empty()) {
      ++sum.model_facts;
    } else if (!fact.body.agent_id.empty()) {
      ++sum.agent_facts;
    }
  }
  sum.flagged += TRY(items.count({.only_flagged = true}));
  sum.summaries += std::ssize(TRY(records_of(store, kSummaryEvent)));
  sum.assistant_turns += TRY(store.db.integer("SELECT count(*) FROM items WHERE role = ?",
                                              {std::to_underlying(Role::assistant)}))
                             .value_or(0);
  return {};
}

Result<void> count_history(Store& store, const AuditFilter& period, MindEvidence& sum) {
  const auto is_within = [&](Time at) { return at >= period.since && at <= period.until; };
  for (const Position position :
       TRY(store.db.integers("SELECT position FROM envelopes WHERE type = ?", {kErasureEvent}))) {
    const Envelope erasure = TRY(store.log.read_envelope(position));
    if (!is_within(erasure.recorded_at)) continue;
    ++sum.erasures;
    for (const Id& id : erasure.targets(RefType::erases)) {
      ++sum.erased_events;
      const auto target = TRY(store.log.find(id));
      if (target && TRY(store.log.has_body(*target))) ++sum.surviving_events;
    }
  }
  for (const RunRecord& run : TRY(read_runs(store))) {
    if (!is_within(run.at)) continue;
    ++sum.runs;
    sum.accepted += run.accepted + run.repeated;
    sum.rejected += run.rejected;
    add_spending(run.spent, sum.spent);
  }
  return {};
}

Result<void> examine(Mind& mind, const AuditFilter& period, AuditEvidence& evidence, Task& task) {
  // Nothing is counted of a mind that turns out to be damaged.
  MindEvidence sum = evidence.minds;
  const std::string& name = mind.files().name;
  const Policy policy = TRY(Policy::load(mind));
  sum.cloud_consents += std::ranges::count_if(policy.consents(), [](const Consent& consent) {
    return consent.kind == ConsentKind::cloud && consent.is_given;
  });
  const Transaction snapshot = TRY(mind.read());
  Store& store = mind.store();
  TRY(count_standing_items(store, sum, task));
  TRY(count_history(store, period, sum));
  const Time made_at = TRY(store.log.read_envelope(1)).recorded_at;
  // A hook logs its write just after it, which is no gap.
  const Time logged_from = evidence.log.oldest.value_or(evidence.made_at);
  if (evidence.log.ends.first == 1 && std::max(made_at, period.since) < logged_from - kMinute)
    sum.older_than_log.push_back(name);
  if (mind.unfinished_erasure()) sum.being_scrubbed.push_back(name);
  TRY(evidence.models.add_calls(store, period.since, period.until));
  sum.read.push_back(name);
  evidence.minds = std::move(sum);
  return {};
}

Result<void> examine_backups(const Path& home, AuditEvidence& evidence) {
  const BackupList list = TRY(BackupList::load(home));
  for (const RegisteredBackup& backup : list.backups) {
    bool is_behind = backup.has_stale_audit;
    for (const HeldMind& held : backup.minds) {
      if (backup.only.empty())
        evidence.last_backup = std::max(evidence.last_backup, held.backed_up_at);
      is_behind = is_behind || held.is_removed || TRY(held.is_behind(home));
    }
    if (is_behind) ++evidence.backups_behind;
  }
  return {};
}

}  // namespace

std::int64_t count_in(const WordCounts& counts, std::string_view word) {
  const auto found = counts.find(word);
  return found == counts.end() ? 0 : found->second;
}

Result<AuditEvidence> gather_evidence(Home& home, Time since, std::optional<Time> until,
                                      Task& task) {
  AuditEvidence evidence{.made_at = home.effects().now(),
                         .since = since,
                         .until = until,
                         .owner_name = home.settings().my_name,
                         .audit_days = home.settings().audit_days,
                         .grants = TRY(list_grants(home.registry())),
                         .models = TRY(ModelInventory::of_settings(home))};
  const AuditFilter period{"", since, until.value_or(INT64_MAX)};
  TRY(examine_backups(home.path(), evidence));
  TRY(home.audit().flush());
  TRY(home.registry().read([&](Database& db) { return read_log(db, period, evidence.log); }));
  evidence.minds.unreadable = TRY(visit_minds(home, home.mind_names(), task, [&](Mind& mind) {
    return examine(mind, period, evidence, task);
  }));
  return evidence;
}

}  // namespace keepstone
