#include "access/registry_copy.h"

#include <map>

#include "access/audit_chain.h"
#include "access/pseudonyms.h"
#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kCopyFamily = "keepstone audit ";
constexpr std::string_view kCopyHeader = "keepstone audit 1\n";
/// More than setting a machine up takes.
constexpr std::size_t kMostEntriesOfANewHome = 200;

struct AuditCopy {
  ChainEnds ends;
  Pseudonyms pseudonyms;
  std::vector<AuditRow> rows;
};

Result<AuditCopy> parse_copy(std::string_view bytes) {
  if (bytes.starts_with(kCopyFamily) && !bytes.starts_with(kCopyHeader))
    return fail(Errc::needs_upgrade, "A later Keepstone wrote this audit log. Upgrade Keepstone.");
  ByteReader in(bytes);
  if (in.take(kCopyHeader.size()) != kCopyHeader) in.reject();
  AuditCopy copy{{in.signed_number(), std::string(in.string()), in.signed_number(),
                  in.signed_number(), std::string(in.string())}};
  for (std::size_t left = in.count(); left > 0; --left) {
    auto& name = copy.pseudonyms.names[std::string(in.string())];
    if (const std::string_view text = in.string(); !text.empty()) name = text;
  }
  while (in.ok() && !in.at_end())
    copy.rows.push_back({in.signed_number(), decode_access(in), std::string(in.string())});
  if (in.ok()) return copy;
  return fail(Errc::invalid_input,
              "The copy of the audit log is damaged, so this home's was left as it is. Try another "
              "backup.");
}

/// Says whether a name that this home had is now erased.
Result<bool> merge_pseudonyms(Database& db, const Pseudonyms& theirs) {
  bool has_erased = false;
  for (const auto& [pseudonym, name] : theirs.names) {
    TRY(db.run("INSERT OR IGNORE INTO pseudonyms VALUES (?, nullif(?, ''))",
               {pseudonym, name.value_or("")}));
    if (name) continue;
    TRY(db.run("UPDATE pseudonyms SET name = NULL WHERE pseudonym = ? AND name IS NOT NULL",
               {pseudonym}));
    has_erased = has_erased || db.changes() > 0;
  }
  return has_erased;
}

/// Says whether the copy had anything that this home lacked.
Result<bool> merge_chains(Database& db, const AuditCopy& copy, bool is_intact, Time now) {
  const ChainEnds own = TRY(chain_ends(db));
  // Counted, because two calls can be alike to the millisecond.
  std::map<Hash, std::int64_t> held;
  std::vector<Access> early;
  // One that has served no agent and printed no report has shown its hashes to nobody.
  bool is_new_home = own.first == 1 && !TRY(first_break_in(db));
  TRY(walk_chain(db, [&](AuditRow row) -> Result<void> {
    ++held[sha256({encode(row.access)})];
    is_new_home = is_new_home && row.access.who.empty() && row.access.action != "report" &&
                  early.size() < kMostEntriesOfANewHome;
    if (is_new_home) early.push_back(std::move(row.access));
    return {};
  }));
  std::vector<Access> missing;
  for (const AuditRow& row : copy.rows) {
    if (held[sha256({encode(row.access)})]-- <= 0 && row.access.at >= own.horizon)
      missing.push_back(row.access);
  }
  if (missing.empty()) return false;

  const Access note = housekeeping(now, "adopt",
                                   {{"entries", std::to_string(missing.size())},
                                    {"head", to_hex(copy.ends.head)},
                                    {"intact", is_intact ? "yes" : "no"}});
  // The copy then keeps its hashes, so a report printed before the restore still matches.
  const bool goes_first = is_new_home && is_intact && missing.size() == copy.rows.size();
  if (goes_first) TRY(replace_chain(db, copy.ends, copy.rows));
  TRY(extend_chain(db, goes_first ? early : missing));
  TRY(extend_chain(db, {&note, 1}));
  return true;
}

}  // namespace

Result<std::string> copy_registry(Registry& registry) {
  std::string bytes;
  TRY(registry.read([&](Database& db) -> Result<void> {
    const ChainEnds ends = TRY(chain_ends(db));
    bytes = kCopyHeader;
    put_signed(bytes, ends.first);
    put_string(bytes, ends.before_first);
    put_signed(bytes, ends.horizon);
    put_signed(bytes, ends.last);
    put_string(bytes, ends.head);
    const Pseudonyms pseudonyms = TRY(Pseudonyms::load(db));
    put_number(bytes, pseudonyms.names.size());
    for (const auto& [pseudonym, name] : pseudonyms.names) {
      put_string(bytes, pseudonym);
      put_string(bytes, name.value_or(""));
    }
    return walk_chain(db, [&](const AuditRow& row) -> Result<void> {
      put_signed(bytes, row.number);
      bytes += encode(row.access);
      put_string(bytes, row.hash);
      return {};
    });
  }));
  return bytes;
}

Result<void> adopt_registry(Registry& registry, std::string_view copy, Task& task) {
  if (copy.empty()) return {};
  const AuditCopy theirs = TRY(parse_copy(copy));
  ChainCheck check(theirs.ends);
  for (const AuditRow& row : theirs.rows) check.add(row);
  const std::optional<std::int64_t> broken = check.first_break();

  bool has_erased = false;
  bool has_added = false;
  TRY(registry.write([&](Database& db) -> Result<void> {
    has_erased = TRY(merge_pseudonyms(db, theirs.pseudonyms));
    has_added = TRY(merge_chains(db, theirs, !broken, registry.effects().now()));
    return {};
  }));
  if (broken && has_added) {
    task.notice(
        fmt("The restored audit log had been altered, at or before its entry {}. Its entries were "
            "kept, and `keepstone audit report` shows this as a gap.",
            *broken));
  }
  return has_erased ? registry.scrub() : Result<void>();
}

}  // namespace keepstone
