#include "access/audit.h"

#include <bit>
#include <ranges>

#include "access/audit_chain.h"
#include "access/audit_query.h"
#include "access/pseudonyms.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// Bounds the memory that a disk which cannot be written costs.
constexpr std::size_t kMostUnwritten = 100'000;
constexpr std::size_t kEntriesInABatch = 2048;
constexpr Time kLongestUnwritten = 5 * kSecond;

Result<std::int64_t> count_seen(Database& db, const std::string& who, Time now) {
  return TRY(db.integer("SELECT count(*) FROM seen WHERE who = ? AND +at > ?", {who, now - kHour}))
      .value_or(0);
}

std::unexpected<Error> over_budget_for(const Grant& grant) {
  return fail(Errc::over_limit,
              "'{}' may read {} an hour, and this would go over that. Ask for fewer, or wait. The "
              "owner sets it with --budget.",
              grant.name, counted(grant.read_budget, "different item"));
}

}  // namespace

std::string_view Access::detail(std::string_view key) const {
  const auto found = details.find(key);
  return found == details.end() ? std::string_view() : found->second;
}

std::int64_t Access::count(std::string_view key) const {
  return parse_integer(detail(key)).value_or(0);
}

bool Access::has_option(std::string_view name) const {
  return std::ranges::any_of(std::views::split(detail("options"), ' '),
                             [&](auto option) { return std::string_view(option) == name; });
}

Result<void> Audit::check_could_afford(const Grant& grant, std::int64_t items) {
  if (grant.read_budget > 0 && items > grant.read_budget) return over_budget_for(grant);
  return {};
}

Result<void> Audit::charge(const Grant& grant, std::span<const Id> ids) {
  if (ids.empty()) return {};
  const Time now = registry_->effects().now();
  const std::scoped_lock lock(mutex_);
  std::set<Id>& pending = newly_seen_[grant.name];
  std::set<Id> fresh;
  for (const Id& id : ids) {
    if (!pending.contains(id)) fresh.insert(id);
  }
  std::int64_t spent = std::ssize(pending);
  TRY(registry_->read([&](Database& db) -> Result<void> {
    for (const Id& id : ids) {
      if (TRY(db.integer("SELECT 1 FROM seen WHERE who = ? AND id = ? AND +at > ?",
                         {grant.name, Blob{bytes_of(id.bytes)}, now - kHour})))
        fresh.erase(id);
    }
    if (!fresh.empty() && grant.read_budget > 0) spent += TRY(count_seen(db, grant.name, now));
    return {};
  }));
  if (!fresh.empty()) TRY(check_could_afford(grant, spent + std::ssize(fresh)));
  pending.merge(fresh);
  return {};
}

Result<std::int64_t> Audit::items_in_last_hour(const std::string& who) {
  const std::scoped_lock lock(mutex_);
  std::int64_t count = newly_seen_.contains(who) ? std::ssize(newly_seen_.at(who)) : 0;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    count += TRY(count_seen(db, who, registry_->effects().now()));
    return {};
  }));
  return count;
}

void Audit::note(Access access) {
  const std::scoped_lock lock(noting_);
  if (unwritten_.size() < kMostUnwritten) {
    unwritten_.push_back(std::move(access));
  } else {
    ++lost_;
  }
}

void Audit::note_stranger(std::string_view transport) {
  const Time now = registry_->effects().now();
  {
    const std::scoped_lock lock(noting_);
    if (last_stranger_ && std::abs(now - *last_stranger_) < kMinute) return;
    last_stranger_ = now;
  }
  note({now, std::string(kUnknownCaller), std::string(transport), "request", "",
        std::string(name_of(Errc::unauthenticated))});
}

bool Audit::is_overdue() {
  const std::scoped_lock lock(noting_);
  const std::size_t count = unwritten_.size();
  // Seldom true twice running, so that a disk which cannot be written is not tried on every call.
  if (count == 0 || count >= kMostUnwritten) return false;
  if (count >= kEntriesInABatch) return count % kEntriesInABatch == 0;
  return std::has_single_bit(count) && unwritten_.back().at - unwritten_[0].at > kLongestUnwritten;
}

Result<void> Audit::flush() {
  const std::scoped_lock lock(mutex_);
  if (const std::scoped_lock noting(noting_); unwritten_.empty()) return {};
  if (has_home_ && !has_home_()) return {};
  const Time now = registry_->effects().now();
  std::size_t taken = 0;
  std::int64_t lost = 0;
  const auto write = [&](Database& db) -> Result<void> {
    std::vector<Access> entries;
    {
      const std::scoped_lock noting(noting_);
      entries = unwritten_;
      taken = entries.size();
      lost = lost_;
    }
    if (lost > 0) entries.push_back(housekeeping(now, "lost", {{"entries", std::to_string(lost)}}));
    Pseudonyms pseudonyms = TRY(Pseudonyms::load(db));
    for (Access& entry : entries) TRY(pseudonyms.conceal(entry, db, registry_->effects()));
    TRY(extend_chain(db, entries));
    for (const auto& [who, ids] : newly_seen_) {
      for (const Id& id : ids)
        TRY(db.run("INSERT OR REPLACE INTO seen VALUES (?, ?, ?)",
                   {who, Blob{bytes_of(id.bytes)}, now}));
    }
    return db.run("DELETE FROM seen WHERE at <= ?", {now - kHour});
  };
  TRY(registry_->write(write, /*durable=*/false));
  newly_seen_.clear();
  const std::scoped_lock noting(noting_);
  unwritten_.erase(unwritten_.begin(), unwritten_.begin() + static_cast<std::ptrdiff_t>(taken));
  lost_ -= lost;
  return {};
}

Result<std::vector<Access>> Audit::entries(const std::string& who, Time since, std::int64_t limit) {
  TRY(flush());
  std::vector<Access> found;
  TRY(registry_->read([&](Database& db) {
    return scan_audit(db, {who, since}, [&](AuditEntry entry) {
      found.push_back(std::move(entry.access));
      return std::ssize(found) < limit;
    });
  }));
  return found;
}

Result<std::vector<std::string>> Audit::over_budget(Time since) {
  std::vector<std::string> names;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query(
        "SELECT DISTINCT name FROM audit INDEXED BY audit_of_excess CROSS JOIN pseudonyms"
        " ON pseudonym = who WHERE outcome = 'over_limit' AND at >= ? AND name IS NOT NULL",
        {since}));
    while (TRY(rows.next())) names.emplace_back(rows.bytes(0));
    return {};
  }));
  return names;
}

Result<std::optional<std::int64_t>> Audit::first_break() {
  std::optional<std::int64_t> broken;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    broken = TRY(first_break_in(db));
    return {};
  }));
  return broken;
}

}  // namespace keepstone
