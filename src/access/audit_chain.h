#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "access/audit.h"

// The audit's table, as a hash chain. All of it runs within the caller's transaction, and every
// `Access` here is as it is stored: with pseudonyms for names. docs/audit.md has the bytes.

namespace keepstone {

/// No setting, and no pruning, keeps an entry for less.
inline constexpr std::int64_t kLeastAuditDays = 180;

/// The columns that `audit_row_in` reads.
inline constexpr std::string_view kAuditColumns =
    "number, at, who, transport, operation, minds, outcome, ids, action, about, details, hash";

struct AuditRow {
  std::int64_t number = 0;
  Access access;
  std::string hash;
};

struct ChainEnds {
  /// The oldest entry that is kept, and the hash of the one before it.
  std::int64_t first = 1;
  std::string before_first;
  /// Entries older than this may have been pruned.
  Time horizon = 0;
  std::int64_t last = 0;
  std::string head;
};

[[nodiscard]] Result<void> create_audit_tables(Database& db);
/// From format 1 of the registry, whose entries held names.
[[nodiscard]] Result<void> upgrade_audit_tables(Database& db, const Effects& effects);

/// The bytes that an entry's hash covers, beside its place in the chain.
[[nodiscard]] std::string encode(const Access& access);
[[nodiscard]] Access decode_access(ByteReader& bytes);

[[nodiscard]] AuditRow audit_row_in(const Rows& row);
[[nodiscard]] Result<ChainEnds> chain_ends(Database& db);
/// In the chain's order.
[[nodiscard]] Result<void> walk_chain(Database& db,
                                      const std::function<Result<void>(AuditRow)>& visit);

[[nodiscard]] Result<void> extend_chain(Database& db, std::span<const Access> entries);
/// Puts another chain in this one's place, with the numbers and hashes that it has.
[[nodiscard]] Result<void> replace_chain(Database& db, const ChainEnds& ends,
                                         std::span<const AuditRow> rows);

/// Something that Keepstone did to the audit itself.
[[nodiscard]] Access housekeeping(Time at, std::string action, AccessDetails details);

/// Judges a chain, one row after another.
class ChainCheck {
 public:
  explicit ChainCheck(ChainEnds ends);

  void add(const AuditRow& row);
  /// The number of the first entry that was changed or is missing, if any.
  [[nodiscard]] std::optional<std::int64_t> first_break() const;

 private:
  ChainEnds ends_;
  std::int64_t next_;
  std::string hash_;
  /// Whether the chain is whole from 1, or one of its entries accounts for the missing start.
  bool is_start_explained_;
  std::optional<std::int64_t> broken_;
};

[[nodiscard]] Result<std::optional<std::int64_t>> first_break_in(Database& db);

/// Removes the start of the chain as far as it is older than `days`, and appends an entry that says
/// where the chain now begins. It writes about once a day. Outside a transaction.
[[nodiscard]] Result<void> prune_audit(Registry& registry, std::int64_t days);

}  // namespace keepstone
