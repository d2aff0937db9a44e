#include "access/audit_query.h"

#include "access/audit_chain.h"
#include "access/pseudonyms.h"

namespace keepstone {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

}  // namespace

Result<void> scan_audit(Database& db, const AuditFilter& filter,
                        const std::function<bool(AuditEntry)>& visit) {
  const Pseudonyms pseudonyms = TRY(Pseudonyms::load(db));
  std::vector<std::string> wanted;
  for (const auto& [pseudonym, name] : pseudonyms.names) {
    if (name == filter.who) wanted.push_back(pseudonym);
  }
  if (wanted.empty()) wanted.push_back(filter.who == kOwnersLabel ? "" : filter.who);
  // One pseudonym is read straight from its index. Several would be sorted first.
  const bool is_one = !filter.who.empty() && wanted.size() == 1;
  Rows rows = TRY(db.query(
      fmt("SELECT {} FROM audit WHERE {} at BETWEEN ?2 AND ?3 ORDER BY at DESC, number DESC",
          kAuditColumns, is_one ? "who = ?1 AND" : ""),
      {wanted.front(), filter.since, filter.until}));
  while (TRY(rows.next())) {
    AuditRow row = audit_row_in(rows);
    if (!filter.who.empty() && !std::ranges::contains(wanted, row.access.who)) continue;
    AuditEntry entry{row.number, std::move(row.access)};
    if (pseudonyms.names.contains(entry.access.who)) entry.pseudonym = entry.access.who;
    pseudonyms.reveal(entry.access);
    if (!visit(std::move(entry))) break;
  }
  return {};
}

std::string command_of(const Access& access) {
  return access.action.empty() ? access.operation : fmt("{} {}", access.operation, access.action);
}

std::string_view effect_of(const Access& access) {
  const std::string command = command_of(access);
  if (access.who == kKeepstoneItself || access.who == kUnknownCaller) return "manage";
  if (access.has_option("dry_run") || access.has_option("list")) return "read";
  if (is_among(command, {"forget", "mind remove", "audit erase", "identity reset"})) return "erase";
  if (access.has_option("repair") || is_among(command, {"wiki edit", "wiki import"}))
    return "write";
  if (is_among(access.operation,
               {"recall", "context", "show", "list", "timeline", "status", "graph", "check", "save",
                "wiki", "review", "audit", "verify", "prove", "export", "trace"}) ||
      is_among(access.action, {"list", "history", "status", "get"}) ||
      is_among(command, {"token",
                         "consent",
                         "mind",
                         "config",
                         "models",
                         "service",
                         "anchor",
                         "assistant",
                         "assistant show",
                         "assistant turns",
                         "assistant record",
                         "plan",
                         "plan show",
                         "chatmodel",
                         "chatmodel show",
                         "voice",
                         "voice show",
                         "device",
                         "body",
                         "body check",
                         "observe",
                         "identity",
                         "identity check"}))
    return "read";
  if (is_among(command, {"assistant allow", "assistant disallow"})) return "manage";
  return is_among(access.operation, {"token", "consent", "connect", "mind", "config", "models",
                                     "service", "pause", "resume", "backup", "anchor", "signin",
                                     "chatmodel", "voice", "device", "body", "observe", "identity"})
             ? "manage"
             : "write";
}

std::string_view decision_of(const Access& access) {
  if (is_among(access.outcome, {"forbidden", "over_limit", "paused", "unauthenticated"}))
    return "refused";
  if (access.outcome == "needs_confirmation") return "unconfirmed";
  if (access.outcome == "declined") return "declined";
  if (access.outcome != "ok" || !access.who.empty() || access.has_option("dry_run")) return "";
  const std::string command = command_of(access);
  if (is_among(command,
               {"consent withdraw", "token revoke", "signin revoke", "pause", "assistant disallow",
                "observe off", "observe pause", "identity revoke", "identity reset"}) ||
      access.has_option("undo"))
    return "withdrawn";
  if (is_among(command, {"plan decline", "assistant dismiss"})) return "declined";
  const bool approves =
      access.has_option("yes") ||
      is_among(command, {"consent grant", "token create", "resume", "unflag", "fact confirm",
                         "fact correct", "fact restore", "plan approve", "assistant allow",
                         "assistant accept", "observe resume", "identity on", "identity grant"});
  return approves ? "approved" : "";
}

}  // namespace keepstone
