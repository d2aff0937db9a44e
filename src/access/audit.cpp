#include "access/audit.h"

#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kColumns = "at, who, transport, operation, minds, outcome, ids";
/// Bounds the memory that a disk which cannot be written costs.
constexpr std::size_t kMostUnwritten = 100'000;

std::string_view packed(const std::vector<Id>& ids) { return bytes_of(std::span(ids)); }

Access access_in(const Rows& row) {
  Access access{row.integer(0),
                std::string(row.bytes(1)),
                std::string(row.bytes(2)),
                std::string(row.bytes(3)),
                std::string(row.bytes(4)),
                std::string(row.bytes(5))};
  for (ByteReader ids(row.bytes(6)); ids.ok() && !ids.at_end();)
    access.ids.push_back({ids.fixed<16>()});
  return access;
}

std::string link(std::string_view previous, const Access& access) {
  std::string bytes;
  put_signed(bytes, access.at);
  for (const std::string* part :
       {&access.who, &access.transport, &access.operation, &access.minds, &access.outcome})
    put_string(bytes, *part);
  put_string(bytes, packed(access.ids));
  return std::string(bytes_of(sha256({previous, bytes})));
}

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
  const std::scoped_lock lock(mutex_);
  if (unwritten_.size() < kMostUnwritten) unwritten_.push_back(std::move(access));
}

Result<void> Audit::flush() {
  const std::scoped_lock lock(mutex_);
  if (unwritten_.empty()) return {};
  const Time now = registry_->effects().now();
  const auto write = [&](Database& db) -> Result<void> {
    std::string hash =
        TRY(db.bytes("SELECT hash FROM audit ORDER BY number DESC LIMIT 1")).value_or("");
    for (const Access& access : unwritten_) {
      hash = link(hash, access);
      TRY(db.run("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                 {access.at, access.who, access.transport, access.operation, access.minds,
                  access.outcome, Blob{packed(access.ids)}, Blob{hash}}));
    }
    for (const auto& [who, ids] : newly_seen_) {
      for (const Id& id : ids)
        TRY(db.run("INSERT OR REPLACE INTO seen VALUES (?, ?, ?)",
                   {who, Blob{bytes_of(id.bytes)}, now}));
    }
    return db.run("DELETE FROM seen WHERE at <= ?", {now - kHour});
  };
  TRY(registry_->write(write, /*durable=*/false));
  unwritten_.clear();
  newly_seen_.clear();
  return {};
}

Result<std::vector<Access>> Audit::entries(const std::string& who, Time since, std::int64_t limit) {
  TRY(flush());
  std::vector<Access> found;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    Rows rows =
        TRY(db.query(fmt("SELECT {} FROM audit WHERE at >= ?2 {} ORDER BY number DESC LIMIT ?3",
                         kColumns, who.empty() ? "" : "AND who = ?1"),
                     {who, since, limit}));
    while (TRY(rows.next())) found.push_back(access_in(rows));
    return {};
  }));
  return found;
}

Result<std::vector<std::string>> Audit::over_budget(Time since) {
  std::vector<std::string> names;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query(
        "SELECT DISTINCT +who FROM audit WHERE outcome = 'over_limit' AND at >= ?", {since}));
    while (TRY(rows.next())) names.emplace_back(rows.bytes(0));
    return {};
  }));
  return names;
}

Result<std::optional<std::int64_t>> Audit::first_break() {
  std::optional<std::int64_t> broken;
  TRY(registry_->read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query(fmt("SELECT {}, hash, number FROM audit ORDER BY number", kColumns)));
    for (std::string hash; !broken && TRY(rows.next());) {
      hash = link(hash, access_in(rows));
      if (hash != rows.bytes(7)) broken = rows.integer(8);
    }
    return {};
  }));
  return broken;
}

}  // namespace keepstone
