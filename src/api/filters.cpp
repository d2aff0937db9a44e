#include "api/filters.h"

#include <array>
#include "api/confinement.h"

#include "api/table.h"
#include "memory/groups.h"

namespace keepstone {
namespace {

constexpr auto kFilters = std::to_array<Parameter>({
    {.name = "kind",
     .placeholder = "KIND",
     .about = "Only this kind of item",
     .choices = kKindNames},
    {"project", Type::text, "NAME", "Only this project"},
    {"source", Type::text, "NAME", "Only this source, such as chatgpt"},
    {"import", Type::text, "ID", "Only what one import added"},
    {"conversation", Type::text, "ID", "Only one conversation"},
    {"since", Type::text, "TIME", "From this time: 2026-03-04, yesterday, \"last week\""},
    {"until", Type::text, "TIME", "Up to the end of this time"},
});

}  // namespace

std::vector<Parameter> with_filters(std::vector<Parameter> own) {
  own.append_range(kFilters);
  return own;
}

bool has_a_filter(const Request& request) {
  return std::ranges::any_of(kFilters,
                             [&](const Parameter& filter) { return request.has(filter.name); });
}

std::vector<Parameter> with_selection(std::vector<Parameter> own) {
  own.insert(own.begin(),
             {{"ids", Type::texts, "ID", "The items", Place::argument},
              {"matching", Type::text, "TEXT", "Whatever holds this text, even inside a word"},
              {"by", Type::text, "NAME", "Only what this agent or token stored"}});
  own.append_range(std::array{kDryRun, kYes});
  return with_filters(std::move(own));
}

Result<void> check_selection(const Request& request) {
  if (request.has("ids") && request.has("matching")) {
    return fail(Errc::usage, "Give ids or --matching, not both. Put quotes around a phrase.");
  }
  if (!request.has("ids") && !request.has("matching") && !request.has("by") &&
      !has_a_filter(request)) {
    return fail(Errc::usage, "Say which items: ids, --matching, --conversation or another filter.");
  }
  return {};
}

Result<Selection> selection_of(const Call& call, Mind& mind) {
  Filter filter = TRY(filter_of(call, mind));
  return Selection{call.request.texts("ids"), well_formed(call.request.text("matching")),
                   std::move(filter), scope_of_changes(call), call.request.text("by")};
}

Result<Privacy> privacy_to_file(const Call& call) {
  const Privacy privacy =
      call.request.choice<Privacy>("privacy", kPrivacyNames).value_or(Privacy::private_);
  const Grant& grant = call.caller.grant;
  // Otherwise it could pass on what it has read, under a more open class.
  if (grant.permission < Permission::admin && privacy > grant.strictest) {
    return fail(Errc::forbidden,
                "This caller reads {} items, so it may not store more open ones. Leave out "
                "the class; the owner can change it with `keepstone classify`.",
                name_of(grant.strictest));
  }
  if (!call.caller.is_owner() && !call.scope.allows(privacy))
    call.task.notice(
        fmt("It is stored as {}, which this caller cannot read back.", name_of(privacy)));
  return privacy;
}

Result<Time> now_of(const Call& call) {
  const Time clock = call.home.effects().now();
  return TRY(call.request.time("now", clock)).value_or(TimeSpan{clock}).first;
}

Result<Filter> filter_of(const Call& call, Mind& mind) {
  const Request& request = call.request;
  const Time now = TRY(now_of(call));
  Filter filter{.kind = request.choice<Kind>("kind", kKindNames),
                .project = request.text("project"),
                .source = request.text("source")};
  if (const auto since = TRY(request.time("since", now))) filter.since = since->first;
  if (const auto until = TRY(request.time("until", now))) filter.until = until->last;
  if (const auto as_of = TRY(request.time("as_of", now))) filter.as_of = as_of->last;
  if (filter.since && filter.until && *filter.since > *filter.until) {
    return fail(Errc::usage, "--since is later than --until. Swap them.");
  }
  if (request.has("import")) {
    filter.import_run = TRY(resolve_group(mind.store(), Group::import_run, request.text("import")));
  }
  if (request.has("conversation")) {
    filter.conversation =
        TRY(resolve_group(mind.store(), Group::conversation, request.text("conversation")));
  }
  return filter;
}

}  // namespace keepstone
