#include <ranges>

#include "api/audit/points.h"

namespace keepstone {
namespace {

/// The longest that six calendar months can be.
constexpr std::int64_t kDaysInSixMonths = 184;
constexpr std::int64_t kDaysForABackup = 30;
constexpr std::size_t kMostNamesInASentence = 4;

std::int64_t count_of_all(const WordCounts& counts,
                          std::initializer_list<std::string_view> operations) {
  std::int64_t sum = 0;
  for (const auto& [command, count] : counts) {
    if (std::ranges::contains(operations, command) ||
        std::ranges::contains(operations, command.substr(0, command.find(' '))))
      sum += count;
  }
  return sum;
}

}  // namespace

std::string counted_entries(std::int64_t count) {
  return count == 1 ? "1 entry" : with_commas(count) + " entries";
}

std::string some_of(const std::vector<std::string>& names) {
  std::string first = join(names | std::views::take(kMostNamesInASentence), ", ");
  if (names.size() <= kMostNamesInASentence) return first;
  return fmt("{} and {} more", first, names.size() - kMostNamesInASentence);
}

ArticlePoint point_on_logging(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Automatic logging";
  const LogEvidence& log = evidence.log;
  if (log.entries == 0)
    return {kTopic, Showing::no_activity, "The log has no entry in this period."};
  if (log.lost > 0) {
    return {kTopic, Showing::gap,
            fmt("{} went unlogged while the log could not be written. Keep room on its disk.",
                counted(log.lost, "call"))};
  }
  return {kTopic, Showing::evidence,
          fmt("{} from {}, each with its time, operation, outcome and the ids of its items.",
              counted_entries(log.entries), counted(std::ssize(log.callers), "caller"))};
}

ArticlePoint point_on_coverage(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Coverage";
  const MindEvidence& minds = evidence.minds;
  std::vector<std::string> gaps;
  if (!minds.unreadable.empty()) {
    gaps.push_back(
        fmt("This report leaves out {} that could not be read: {}. Unlock or repair "
            "them, and make it again.",
            counted(std::ssize(minds.unreadable), "mind"), some_of(minds.unreadable)));
  }
  if (!minds.older_than_log.empty()) {
    gaps.push_back(
        fmt("The log begins after the making of {}, so earlier reads are not on record. "
            "Restore a backup that has the earlier log, if there is one.",
            some_of(minds.older_than_log)));
  }
  if (!gaps.empty()) return {kTopic, Showing::gap, join(gaps, " ")};
  if (minds.read.empty()) return {kTopic, Showing::no_activity, "This home has no mind."};
  return {kTopic, Showing::evidence,
          fmt("Every mind was read for this report: {}. {}", some_of(minds.read),
              evidence.log.ends.first > 1
                  ? fmt("Calls before {} have been pruned.", utc_day(evidence.log.ends.horizon))
                  : "The log goes back to their making, or to the start of the period.")};
}

ArticlePoint point_on_chain(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Integrity of the log";
  const LogEvidence& log = evidence.log;
  if (log.first_break) {
    return {kTopic, Showing::gap,
            fmt("The hash chain breaks at entry {}: something was changed or removed. Do not rely "
                "on this report's counts. Compare the log with a backup's.",
                *log.first_break)};
  }
  if (log.altered_copies > 0) {
    return {kTopic, Showing::gap,
            "Some entries were restored from a copy whose hash chain was broken. Compare them with "
            "another backup's."};
  }
  if (log.ends.last == 0) return {kTopic, Showing::no_activity, "There is no chain to check yet."};
  return {kTopic, Showing::evidence,
          fmt("The hash chain was recomputed from entry {} to entry {}, and is unbroken. It has no "
              "key, so only a hash kept elsewhere, such as the one on page 1, would show that it "
              "was rewritten whole.",
              with_commas(log.ends.first), with_commas(log.ends.last))};
}

ArticlePoint point_on_monitoring(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Monitoring";
  const LogEvidence& log = evidence.log;
  const std::int64_t looks = count_of_all(log.owners_commands, {"audit", "review"}) -
                             count_in(log.owners_commands, "audit erase");
  if (looks > 0) {
    return {kTopic, Showing::evidence,
            fmt("The owner opened the audit or the review lists {}.", counted(looks, "time"))};
  }
  const bool has_agents = std::ranges::any_of(log.callers, [](const auto& each) {
    return !each.first.empty() && each.first != kUnknownCaller;
  });
  if (!has_agents && evidence.minds.runs == 0)
    return {kTopic, Showing::no_activity, "No agent called, and no consolidation ran."};
  return {kTopic, Showing::gap,
          "Agents or consolidation were at work, and before this report the owner had not opened "
          "the audit or the review lists. Run \"keepstone audit\" and \"keepstone review\" "
          "regularly."};
}

ArticlePoint point_on_overrides(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Overriding";
  const WordCounts& commands = evidence.log.owners_commands;
  const std::int64_t rulings =
      count_of_all(commands, {"fact confirm", "fact correct", "fact restore", "unflag"});
  const std::int64_t edits = count_of_all(commands, {"wiki edit", "entity"});
  const std::string done = fmt("The owner made {} on facts and flags, and {} to pages and names.",
                               counted(rulings, "ruling"), counted(edits, "edit"));
  if (evidence.minds.contested > 0) {
    return {kTopic, Showing::gap,
            fmt("{} Conflicts are still open for {}. Settle them with \"keepstone review\".", done,
                counted(evidence.minds.contested, "fact"))};
  }
  if (rulings + edits == 0)
    return {kTopic, Showing::no_activity, "The owner overrode nothing, and no fact is contested."};
  return {kTopic, Showing::evidence, done + " No fact is contested."};
}

ArticlePoint point_on_stopping(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Approving and stopping";
  const LogEvidence& log = evidence.log;
  if (log.decisions.empty())
    return {kTopic, Showing::no_activity, "Nothing was approved, withdrawn or refused."};
  return {kTopic, Showing::evidence,
          fmt("The owner gave {} and made {} (pauses, revoked tokens and withdrawn consents). "
              "A request for confirmation stopped {}.",
              counted(count_in(log.decisions, "approved"), "approval"),
              counted(count_in(log.decisions, "withdrawn"), "withdrawal"),
              counted(count_in(log.decisions, "unconfirmed"), "call"))};
}

ArticlePoint point_on_retention(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Retention period";
  if (evidence.audit_days < kDaysInSixMonths) {
    return {kTopic, Showing::gap,
            fmt("Entries are kept for {} days, and six calendar months can be {}. Raise the "
                "setting audit_days.",
                evidence.audit_days, kDaysInSixMonths)};
  }
  return {kTopic, Showing::evidence,
          fmt("The setting audit_days keeps entries for {} days. Model calls stay in their mind "
              "until what they quote is erased.",
              with_commas(evidence.audit_days))};
}

ArticlePoint point_on_span(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Logs held";
  const LogEvidence& log = evidence.log;
  if (!log.oldest) return {kTopic, Showing::no_activity, "The log is empty."};
  const std::string pruned =
      log.ends.first == 1 ? "Nothing has been pruned"
                          : fmt("Pruning has removed {}", counted_entries(log.ends.first - 1));
  if (evidence.made_at - *log.oldest >= kDaysInSixMonths * kDay)
    return {kTopic, Showing::evidence,
            fmt("The log goes back to {}. {}.", utc_day(*log.oldest), pruned)};
  return {kTopic, Showing::no_activity,
          fmt("The log goes back only to {}, so it cannot yet show six months of keeping. {}.",
              utc_day(*log.oldest), pruned)};
}

ArticlePoint point_on_backups(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "A second copy";
  if (!evidence.log.oldest) return {kTopic, Showing::no_activity, "There is nothing to copy."};
  if (!evidence.last_backup) {
    return {kTopic, Showing::gap,
            "No registered backup holds the log, so the loss of one disk could lose it. Run "
            "\"keepstone backup DIR\"."};
  }
  const bool is_stale = evidence.made_at - *evidence.last_backup > kDaysForABackup * kDay;
  return {
      kTopic, is_stale ? Showing::gap : Showing::evidence,
      fmt("The last backup that holds the log was made on {}.{}", utc_day(*evidence.last_backup),
          is_stale ? fmt(" That is over {} days ago. Run \"keepstone backup\".", kDaysForABackup)
                   : "")};
}

ArticlePoint point_on_grants(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Control of access";
  const LogEvidence& log = evidence.log;
  std::vector<std::string> unbounded;
  for (const Grant& grant : evidence.grants) {
    if (grant.read_budget == 0) unbounded.push_back(grant.name);
  }
  if (!unbounded.empty()) {
    return {kTopic, Showing::gap,
            fmt("No read budget limits {}, so bulk reading would raise no warning. Grant again "
                "with --budget.",
                some_of(unbounded))};
  }
  if (evidence.grants.empty() && log.refusals.empty())
    return {kTopic, Showing::no_activity,
            "No agent or token has a grant, and nothing was refused."};
  std::vector<std::string> refusals;
  for (const auto& [outcome, why] :
       {std::pair("forbidden", "for want of a right or a consent"),
        std::pair("over_limit", "over a budget"), std::pair("paused", "during a pause"),
        std::pair("unauthenticated", "without a valid token (logged at most once a minute)")}) {
    if (const std::int64_t count = count_in(log.refusals, outcome); count > 0)
      refusals.push_back(fmt("{} {}", counted(count, "call"), why));
  }
  return {kTopic, Showing::evidence,
          fmt("The home has {} to agents and tokens, and none lacks a read budget. {}.",
              counted(std::ssize(evidence.grants), "grant"),
              refusals.empty() ? "Nothing was refused" : "Refused: " + join(refusals, "; "))};
}

ArticlePoint point_on_names(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Names in the log";
  if (evidence.log.erased_names == 0) {
    return {kTopic, Showing::no_activity,
            "Entries hold pseudonyms, and no name has been erased from their mapping."};
  }
  return {kTopic, Showing::evidence,
          fmt("Entries hold pseudonyms. The mapping has been erased for {}.",
              counted(evidence.log.erased_names, "name"))};
}

}  // namespace keepstone
