#include "access/pseudonyms.h"
#include "api/audit/entry_json.h"
#include "api/audit/report.h"
#include "api/backups.h"
#include "api/confinement.h"
#include "api/filters.h"
#include "api/new_file.h"
#include "api/routing.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 5> kAuditActions = {"list", "calls", "models", "report",
                                                           "erase"};
constexpr std::int64_t kUsuallyAudited = 50;

Result<void> check_audit_usage(const Request& request, std::string_view action) {
  const bool is_list = action == "list";
  const bool is_erase = action == "erase";
  if (request.has("name") ? !is_erase && action != "report" : is_erase)
    return fail(Errc::usage,
                "Use `audit`, `audit calls`, `audit models`, `audit report [FILE]` or `audit erase "
                "NAME`.");
  for (const auto& [option, applies] :
       {std::pair("who", is_list), std::pair("item", is_list), std::pair("decisions", is_list),
        std::pair("agents", is_list), std::pair("limit", is_list || action == "calls"),
        std::pair("since", !is_erase), std::pair("until", !is_erase),
        std::pair("restricted", action == "calls"), std::pair("font", action == "report"),
        std::pair("yes", is_erase), std::pair("dry_run", is_erase)}) {
    if (request.has(option) && !applies)
      return fail(Errc::usage, "{} does not go with `audit {}`.",
                  Parameter{.name = option}.spelling(), action);
  }
  return {};
}

Result<AuditFilter> audit_filter_of(const Call& call) {
  const Time now = call.home.effects().now();
  AuditFilter filter{call.request.text("who")};
  if (const auto since = TRY(call.request.time("since", now))) filter.since = since->first;
  if (const auto until = TRY(call.request.time("until", now))) filter.until = until->last;
  if (filter.since > filter.until) return fail(Errc::usage, "--since must come before --until.");
  return filter;
}

Result<Json> list_audit_entries(Call& call, const AuditFilter& filter) {
  const std::int64_t limit = call.request.integer("limit").value_or(kUsuallyAudited);
  if (!call.caller.mind.empty())
    call.task.notice("These are the entries of every mind in the home.");
  const bool only_decisions = call.request.flag("decisions");
  const std::optional<std::string> item =
      call.request.has("item") ? id_suffix(call.request.text("item")) : std::nullopt;
  if (call.request.has("item") && !item)
    return fail(Errc::usage, "--item takes an item's id, or the end of one.");
  const auto is_item = [&](const Id& id) { return id.text().ends_with(*item); };
  const bool only_agents = call.request.flag("agents");
  const auto is_an_agent = [](std::string_view who) {
    return !who.empty() && who != kKeepstoneItself && who != kUnknownCaller;
  };
  Json entries = Json::array();
  TRY(call.home.audit().flush());
  TRY(call.home.registry().read([&](Database& db) {
    return scan_audit(db, filter, [&](const AuditEntry& entry) {
      if ((!only_decisions || !decision_of(entry.access).empty()) &&
          (!only_agents || is_an_agent(entry.access.who)) &&
          (!item || std::ranges::any_of(entry.access.ids, is_item)))
        entries.push_back(to_json(entry));
      return std::ssize(entries) < limit;
    });
  }));
  return Json{{"entries", std::move(entries)}};
}

/// The one that was named, or else all.
Result<std::vector<std::string>> minds_to_audit(const Call& call) {
  if (call.caller.mind.empty()) return call.home.mind_names();
  if (!Mind::exists(call.session.files())) return no_such_mind(call.caller.mind);
  return std::vector{call.caller.mind};
}

Result<Json> list_model_calls(Call& call, const AuditFilter& filter) {
  const std::int64_t limit = call.request.integer("limit").value_or(kUsuallyAudited);
  std::vector<std::pair<Time, Json>> found;
  TRY(visit_minds(call.home, TRY(minds_to_audit(call)), call.task, [&](Mind& mind) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Scope scope = TRY(has_actuators_here(mind)) ? within_confinement(call.scope) : call.scope;
    std::int64_t left = limit;
    TRY(scan_model_calls(mind.store(), filter.since, filter.until, [&](const CallRecord& record) {
      found.emplace_back(record.call.at, to_json(record, mind.files().name, scope));
      return --left > 0;
    }));
    return {};
  }));
  std::ranges::stable_sort(found, std::greater(), &std::pair<Time, Json>::first);
  Json entries = Json::array();
  for (auto& [at, json] : found | std::views::take(limit)) entries.push_back(std::move(json));
  return Json{{"entries", std::move(entries)}};
}

Result<Json> list_inventory(Call& call, const AuditFilter& filter) {
  ModelInventory inventory = TRY(ModelInventory::of_settings(call.home));
  TRY(visit_minds(call.home, TRY(minds_to_audit(call)), call.task, [&](Mind& mind) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    return inventory.add_calls(mind.store(), filter.since, filter.until);
  }));
  Json entries = Json::array();
  for (const InventoriedModel& model : inventory.models) entries.push_back(to_json(model));
  return Json{{"entries", std::move(entries)}, {"erased_calls", inventory.erased_calls}};
}

Result<Json> write_report(Call& call, const AuditFilter& filter) {
  const Request& request = call.request;
  if (!call.caller.is_local)
    return fail(Errc::forbidden, "A report is a file, so it is made only on the command line.");
  const Path path = absolute_path(
      request.has("name") ? request.text("name")
                          : fmt("keepstone-audit-{}.pdf", utc_day(call.home.effects().now())));
  if (path_exists(path))
    return fail(Errc::invalid_input, "{} exists. Name a new file: `keepstone audit report FILE`.",
                path.string());
  const AuditEvidence evidence = TRY(gather_evidence(
      call.home, filter.since, request.has("until") ? std::optional(filter.until) : std::nullopt,
      call.task));
  const std::vector<Article> articles = map_to_articles(evidence);
  const PrintedReport report = TRY(
      print_report(evidence, articles,
                   request.has("font") ? absolute_path(request.text("font")) : Path(), call.task));
  TRY(write_new_file(path, report.pdf));
  return Json{{"entries", to_json(articles)}, {"path", path.string()}, {"pages", report.pages}};
}

Result<Json> erase_from_audit(Call& call) {
  const std::string name = collapse_space(well_formed(call.request.text("name")));
  Registry& registry = call.home.registry();
  // Either would bring the name back with its next call.
  if (std::ranges::contains(TRY(list_grants(registry)), name, &Grant::name))
    return fail(Errc::invalid_input,
                "That name still has a grant. Run `keepstone token revoke {}` first.", name);
  if (std::ranges::contains(call.home.mind_names(), name))
    return fail(Errc::invalid_input,
                "A mind still has that name. It can be erased after `keepstone mind remove`.");
  TRY(call.home.audit().flush());
  std::vector<std::string> pseudonyms;
  TRY(registry.read([&](Database& db) -> Result<void> {
    for (const auto& [pseudonym, known] : TRY(Pseudonyms::load(db)).names) {
      if (known == name) pseudonyms.push_back(pseudonym);
    }
    return {};
  }));
  const bool is_dry_run = call.request.flag("dry_run");
  if (call.request.flag("yes") && !is_dry_run) {
    // With no such name too: this is how an erasure that a reader held up is finished.
    const Result<void> erased = erase_name(registry, name);
    refresh_backups(call);
    TRY(erased);
  } else if (!is_dry_run && !pseudonyms.empty()) {
    return fail(Errc::needs_confirmation,
                "This would take the name off its entries for good. Add --yes to do it.");
  }
  if (pseudonyms.empty())
    return fail(Errc::not_found,
                "The audit has no such name. `keepstone audit` shows those that it has.");
  call.task.notice(
      "Items that were stored under that name, and consents for it, still bear it in their minds. "
      "`keepstone forget --by NAME` erases the items.");
  return Json{{"entries", Json::array()}, {"pseudonyms", pseudonyms}, {"dry_run", is_dry_run}};
}

Result<Json> run_audit(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "list";
  TRY(check_audit_usage(call.request, action));
  const AuditFilter filter = TRY(audit_filter_of(call));
  Json reply = {{"action", action}};
  if (action == "list") reply.update(TRY(list_audit_entries(call, filter)));
  if (action == "calls") reply.update(TRY(list_model_calls(call, filter)));
  if (action == "models") reply.update(TRY(list_inventory(call, filter)));
  if (action == "report") reply.update(TRY(write_report(call, filter)));
  if (action == "erase") reply.update(TRY(erase_from_audit(call)));
  return reply;
}

}  // namespace

Operation audit_operation() {
  return {
      .name = "audit",
      .summary = "Show who read and wrote what, and make a report of it",
      .details =
          "Every call is logged, yours and refusals too, with the ids of its items and never the "
          "query or any text. `calls` has what language models were asked and answered, and "
          "`models` the inventory. `report` writes a PDF that sets the records against the EU AI "
          "Act and the GDPR. `erase` takes a name off its entries. `keepstone verify` checks the "
          "log's hash chain.",
      .examples = {{"audit --who codex --since yesterday", ""},
                   {"audit --item 7Q3M9XKD2B", "Who has had this item"},
                   {"audit --decisions", "Approvals and refusals"},
                   {"audit calls --limit 5", ""},
                   {"audit report audit.pdf --since 2026-01", ""},
                   {"audit erase old-laptop", "Leave only its pseudonym"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; list unless given",
                      .place = Place::argument,
                      .choices = kAuditActions},
                     {"name", Type::text, "NAME", "The report's file, or the name to erase",
                      Place::argument},
                     {"who", Type::text, "NAME", "Only this agent, token or pseudonym, or owner"},
                     {"item", Type::text, "ID", "Only calls that read, stored or erased this item"},
                     {"agents", Type::flag, "", "Only the calls of agents and tokens"},
                     {"decisions", Type::flag, "", "Only approvals and refusals"},
                     {"since", Type::text, "TIME", "From this time"},
                     {"until", Type::text, "TIME", "Up to this time"},
                     {.name = "limit",
                      .type = Type::integer,
                      .placeholder = "N",
                      .about = "How many at most; 50 unless given",
                      .least = 1},
                     {.name = "font",
                      .placeholder = "FILE",
                      .about = "A TrueType font for names in other scripts",
                      .is_local_only = true},
                     kRestricted,
                     kDryRun,
                     kYes},
      .outputs = {{"action", kString}, {"entries", kArray}},
      .permission = Permission::owner,
      .target = Target::none,
      .handler = run_audit};
}

}  // namespace keepstone
