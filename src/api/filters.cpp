#include "api/filters.h"

#include <array>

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

Result<Time> now_of(const Call& call) {
  const Time clock = call.session.effects().now();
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
