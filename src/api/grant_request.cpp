#include "api/grant_request.h"

#include "api/routing.h"
#include "api/table.h"
#include "memory/decisions.h"
#include "memory/items.h"

namespace keepstone {

std::vector<Parameter> with_grant_options(std::vector<Parameter> own) {
  own.insert(own.end(),
             {{.name = "scope",
               .placeholder = "SCOPE",
               .about = "What it may do",
               .choices = kPermissionNames},
              {"minds", Type::texts, "MIND", "A mind that it may use; the first is its usual one"},
              {.name = "privacy",
               .placeholder = "CLASS",
               .about = "The strictest class that it may read; private unless given",
               .choices = std::span(kPrivacyNames).subspan(1)},
              {"provider", Type::text, "NAME", "Whose cloud gets what it reads, or none"},
              {"budget", Type::integer, "N",
               "Different items that it may read in an hour; 10,000 unless given, 0 for any"}});
  return own;
}

Result<Grant> grant_from(const Call& call, Grant grant) {
  const Request& request = call.request;
  grant.permission =
      request.choice<Permission>("scope", kPermissionNames).value_or(grant.permission);
  grant.strictest = request.choice<Privacy>("privacy", kPrivacyNames).value_or(grant.strictest);
  grant.read_budget = request.integer("budget").value_or(grant.read_budget);
  if (request.has("provider")) grant.provider = fold_case(well_formed(request.text("provider")));
  if (grant.provider == "none") grant.provider.clear();
  if (request.has("minds") || !call.caller.mind.empty()) grant.minds.clear();
  for (const std::string& list : request.texts("minds")) {
    for (const auto part : std::views::split(list, ',')) {
      const std::string name(trim(std::string_view(part)));
      if (!std::ranges::contains(grant.minds, name)) grant.minds.push_back(name);
    }
  }
  if (grant.minds.empty()) grant.minds = {call.session.files().name};
  for (const std::string& name : grant.minds) {
    if (!Mind::exists(TRY(MindFiles::in(call.home.path(), name))) && name != kPersonalMind)
      return no_such_mind(name);
  }
  return grant;
}

Json to_json(const Grant& grant) {
  return {{"name", grant.name},
          {"scope", kPermissionNames[std::to_underlying(grant.permission)]},
          {"minds", grant.minds},
          {"privacy", name_of(grant.strictest)},
          {"provider", grant.provider.empty() ? Json() : Json(grant.provider)},
          {"budget", grant.read_budget}};
}

Result<std::int64_t> count_visible(Call& call, const std::vector<std::string>& minds,
                                   Privacy strictest) {
  std::int64_t total = 0;
  for (const std::string& name : minds) {
    Session session(call.home, name, Lane::reading);
    if (!Mind::exists(session.files())) continue;
    TRY(session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
      const Transaction snapshot = TRY(mind.read());
      total += TRY(
          Items(mind.store(), Scope::automatic(strictest)).count({.without_old_versions = true}));
      return {};
    }));
  }
  return total;
}

}  // namespace keepstone
