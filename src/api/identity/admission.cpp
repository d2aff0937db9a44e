#include "api/identity/admission.h"

#include "api/identity/levels.h"
#include "base/text.h"
#include "identity/gating.h"

namespace keepstone {
namespace {

constexpr std::int64_t kRecentDays = 7;

int& standing_work_here() {
  thread_local int depth = 0;
  return depth;
}

/// An agent that was started with no name has no grant from the owner: anybody could start one.
bool has_a_standing_grant(const Caller& caller) {
  const Grant& grant = caller.grant;
  return !caller.is_owner() && (grant.is_token || (grant.name != "mcp" && grant.name != "hook"));
}

std::unexpected<Error> refusal_by_trust(TrustLevel needed, const TrustVerdict& verdict) {
  return fail(Errc::forbidden,
              "That needs {} trust, and trust here is {}. {} `keepstone identity unlock` restores "
              "it with your passphrase.",
              kTrustLevelNames[std::to_underlying(needed)],
              kTrustLevelNames[std::to_underlying(verdict.level)], join(verdict.reasons, " "));
}

/// So that a chat or an edit that outlasts the trust loses nothing. False if the owner gives up.
Result<bool> unlock_in_place(const Gating& gating, const Home& home, TrustLevel needed,
                             Task& task) {
  constexpr int kMostTries = 3;
  for (int tries = 1; tries <= kMostTries; ++tries) {
    const std::string typed(trim(TRY(task.ask_secret(
        tries == 1
            ? fmt("That needs {} trust. Passphrase: ", kTrustLevelNames[std::to_underlying(needed)])
            : fmt("That is not it. Passphrase (try {} of {}): ", tries, kMostTries)))));
    if (typed.empty()) return false;
    if (!TRY(gating.is_the_passphrase(typed))) continue;
    TRY(gating.change_trust(kAtTheTerminal,
                            [&](Trust& trust) { trust.unlock(home.effects().now()); }));
    return true;
  }
  return false;
}

}  // namespace

StandingWork::StandingWork() { ++standing_work_here(); }
StandingWork::~StandingWork() { --standing_work_here(); }

std::string_view place_of_trust(const Caller& caller) {
  return caller.browser.empty() ? kAtTheTerminal : std::string_view(caller.browser);
}

Result<void> check_trust(const Home& home, std::string_view place, TrustLevel needed) {
  const Gating gating(home.path());
  if (!gating.is_on()) return {};
  const TrustVerdict verdict = gating.trust_at(place).verdict(home.effects().now());
  if (verdict.level < needed) return refusal_by_trust(needed, verdict);
  return {};
}

Result<void> check_trust_or_grant(const Home& home, const Caller& caller, TrustLevel needed) {
  return has_a_standing_grant(caller) ? Result<void>()
                                      : check_trust(home, place_of_trust(caller), needed);
}

Result<std::optional<RecentOnly>> admit_by_trust(const Operation& operation, const Request& request,
                                                 const Caller& caller, const Home& home,
                                                 Task& task) {
  if (has_a_standing_grant(caller) || standing_work_here() > 0) return std::nullopt;
  const Gating gating(home.path());
  if (!gating.is_on()) return std::nullopt;
  if (const auto pass = environment(kPassOfTheWork); pass && gating.redeem_pass(*pass))
    return std::nullopt;
  const Time now = home.effects().now();
  const TrustLevel needed = trust_needed(operation.name, request);
  const TrustVerdict verdict = gating.trust_at(place_of_trust(caller)).verdict(now);
  if (verdict.level < needed) {
    if (!caller.is_owner() || !task.ask_secret || !TRY(unlock_in_place(gating, home, needed, task)))
      return refusal_by_trust(needed, verdict);
    return std::nullopt;
  }
  if (needed != TrustLevel::low || verdict.level > needed) return std::nullopt;
  task.notice(fmt("Trust is low, so only messages of the last {} days are given. {}", kRecentDays,
                  join(verdict.reasons, " ")));
  return RecentOnly{now - (kRecentDays * kDay)};
}

Result<Request> RecentOnly::narrow(const Operation& operation, const Request& request, Json input,
                                   Time now) const {
  if (operation.name == "show") return request;
  const std::optional<TimeSpan> asked = TRY(request.time("since", now));
  if (const auto until = TRY(request.time("until", now)); until && until->last < since)
    return refusal_by_trust(TrustLevel::medium,
                            {.level = TrustLevel::low, .reasons = {"Those days are not recent."}});
  input["since"] = format_time(std::max(since, asked ? asked->first : since));
  input["kind"] = "message";
  // It finishes a word from the whole mind's.
  input.erase("partial");
  return Request::check(input, operation.parameters);
}

Result<void> RecentOnly::prune(Json& reply) const {
  // Times in this one form sort as text.
  const std::string first = format_time(since);
  const auto is_out_of_reach = [&](const Json& value) {
    return value.contains("id") && value.contains("kind") &&
           (text_at(value, "kind") != "message" || text_at(value, "occurred_at") < first);
  };
  if (is_out_of_reach(reply))
    return refusal_by_trust(TrustLevel::medium,
                            {.level = TrustLevel::low, .reasons = {"It is not a recent message."}});
  for (std::vector<Json*> waiting = {&reply}; !waiting.empty();) {
    Json& value = *waiting.back();
    waiting.pop_back();
    if (value.is_array()) std::erase_if(value.get_ref<Json::array_t&>(), is_out_of_reach);
    // It names an entity of the graph.
    if (value.contains("via")) value["via"] = nullptr;
    for (Json& inner : value) {
      if (inner.is_structured()) waiting.push_back(&inner);
    }
  }
  return {};
}

}  // namespace keepstone
