#include "api/searching.h"

#include <array>

#include "api/filters.h"
#include "api/table.h"
#include "memory/echo.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kEfforts = {"fast", "best"};

/// Embedding takes time in proportion to the text, and keywords hardly any.
constexpr std::size_t kQuicklyEmbedded = 140;

constexpr Parameter kQuery{"query", Type::text, "QUERY", "What to look for", Place::sentence, true};

constexpr auto kOptions = std::to_array<Parameter>({
    {.name = "effort",
     .placeholder = "EFFORT",
     .about = "With best, a second model rereads the top results",
     .choices = kEfforts},
    {.name = "profile",
     .placeholder = "PROFILE",
     .about = "What counts besides the match; balanced unless given",
     .choices = kProfileNames},
    {"now", Type::text, "TIME", "The time that \"last week\" counts from"},
    {"across", Type::texts, "MIND", "Search this mind too"},
    {"all_minds", Type::flag, "", "Search every mind that you may read"},
});

}  // namespace

std::vector<Parameter> with_search_options(std::vector<Parameter> own) {
  own.insert(own.begin(), kQuery);
  own.append_range(kOptions);
  return own;
}

Result<void> for_each_mind(Call& call, const std::function<Result<void>(Call&)>& work) {
  std::vector<std::pair<std::string, Error>> faults;
  call.session.release(call.task);
  for (const Visit& visit : call.visits) {
    Session session(call.home, visit.mind, Lane::reading);
    Call there{call.home, session, call.request, visit.scope, call.task, call.caller, {visit}};
    if (const auto done = work(there); !done) faults.emplace_back(visit.mind, done.error());
    session.release(call.task);
    TRY(call.task.keep_going());
  }
  if (faults.size() == call.visits.size()) return std::unexpected(faults.front().second);
  for (const auto& [mind, fault] : faults) {
    // A filter's conversation or import is in one mind only.
    if (fault.code != Errc::not_found)
      call.task.notice(fmt("The mind '{}' was not searched. {}", mind, fault.message));
  }
  return {};
}

Json minds_of(const Call& call) {
  Json names = Json::array();
  for (const Visit& visit : call.visits) names.push_back(visit.mind);
  return names;
}

Result<Inquiry> inquiry_of(Call& call, Mind& mind, bool is_fallback,
                           const std::optional<std::string>& instead) {
  const std::string query = instead.value_or(well_formed(call.request.text("query")));
  Inquiry inquiry =
      TRY(inquire(mind, query, TRY(now_of(call)), is_fallback ? nullptr : &call.home.model(),
                  call.task, call.request.flag("quick") ? kQuicklyEmbedded : kLongestQuery));
  if (is_fallback) inquiry.mode = Mode::fallback;
  return inquiry;
}

Wish wish_of(Call& call) {
  return {
      .filter = {.without_source = std::string(kEchoSource)},
      .profile = call.request.choice<Profile>("profile", kProfileNames).value_or(Profile::balanced),
      .reranker = call.request.text("effort") == "best" ? &call.home.reranker() : nullptr};
}

}  // namespace keepstone
