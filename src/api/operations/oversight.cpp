#include "access/pauses.h"
#include "api/item_json.h"
#include "api/routing.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kOversightActions = {"list", "grant", "withdraw"};
constexpr std::size_t kLongestPurpose = 1000;

Result<void> decide(Call& call, bool is_given) {
  const Request& request = call.request;
  const auto kind = request.choice<ConsentKind>("kind", kConsentKindNames);
  if (!kind) return fail(Errc::usage, "Say which consent: {}.", join(kConsentKindNames, ", "));
  Consent consent{
      .kind = *kind,
      .is_given = is_given,
      .strictest = request.choice<Privacy>("privacy", kPrivacyNames).value_or(Privacy::private_),
      .purpose = collapse_space(well_formed(request.text("purpose")))};
  if (request.has("for")) consent.subject = trim(well_formed(request.text("for")));
  if (kind == ConsentKind::cloud) consent.subject = fold_case(consent.subject);
  if ((is_given && consent.purpose.empty()) ||
      consent.purpose.size() + consent.subject.size() > kLongestPurpose)
    return fail(Errc::usage, "A consent names its purpose, in up to {}. Add --purpose TEXT.",
                format_size(kLongestPurpose));
  if (is_given && kind == ConsentKind::cloud && consent.subject == kEverybody &&
      consent.strictest == Privacy::private_) {
    consent.strictest = Privacy::shareable;
    call.task.notice(
        "This covers shareable items only. Private ones need a provider's name: add --for.");
  }
  if (kind == ConsentKind::use && consent.subject != kEverybody && consent.subject != "mcp" &&
      consent.subject != "hook" &&
      !std::ranges::contains(TRY(list_grants(call.home.registry())), consent.subject,
                             &Grant::name)) {
    call.task.notice("No agent or token has that name yet. `keepstone token list` shows them.");
  }
  return record_consent(*TRY(call.session.mind_or_new(call.task)), consent, call.task);
}

Result<Json> consent(Call& call) {
  if (const std::string action = call.request.text("action"); !action.empty() && action != "list")
    TRY(decide(call, action == "grant"));
  const Policy policy = TRY(policy_of(call.session, call.task));
  Json consents = Json::array();
  for (const Consent& each : policy.consents()) {
    consents.push_back({{"id", each.id.text()},
                        {"kind", kConsentKindNames[std::to_underlying(each.kind)]},
                        {"for", each.subject},
                        {"given", each.is_given},
                        {"privacy", name_of(each.strictest)},
                        {"purpose", each.purpose},
                        {"at", format_time(each.at)}});
  }
  return Json{{"mind", call.session.files().name}, {"consents", consents}};
}

template <bool kIsPaused>
Result<Json> switch_recording(Call& call) {
  if (!TRY(set_paused(call.home.registry(), kIsPaused)))
    call.task.notice(kIsPaused ? "Recording was paused already." : "Recording was not paused.");
  return Json{{"paused", kIsPaused}};
}

}  // namespace

Operation consent_operation() {
  return {
      .name = "consent",
      .summary = "List, grant or withdraw a mind's consents",
      .details =
          "storage: to keep what an agent or a source brings. use: for an agent to read. Both hold "
          "unless withdrawn. cloud: for more than public items to reach a provider. sensors: to "
          "run one. Neither holds unless granted. Each is an event in the mind's log.",
      .examples = {{"consent grant cloud --for api.openai.com --purpose \"Chat with memory\"", ""},
                   {"consent withdraw storage --for codex",
                    "Codex still reads, but nothing of it is kept"},
                   {"consent withdraw cloud", "From every provider"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kOversightActions},
                     {.name = "kind",
                      .placeholder = "KIND",
                      .about = "Which consent",
                      .place = Place::argument,
                      .choices = kConsentKindNames},
                     {"for", Type::text, "NAME",
                      "An agent, token, source, provider or sensor; all unless given"},
                     {"purpose", Type::text, "TEXT", "Why; a grant must say"},
                     {.name = "privacy",
                      .placeholder = "CLASS",
                      .about =
                          "For use and cloud, the strictest class covered; private unless given",
                      .choices = std::span(kPrivacyNames).subspan(1)}},
      .outputs = {{"mind", kString}, {"consents", kArray}},
      .permission = Permission::owner,
      .handler = consent};
}

Operation pause_operation() {
  return {.name = "pause",
          .summary = "Record nothing from agents until resumed",
          .details =
              "Hooks, the chat proxy and agents store nothing, in any mind, and later imports of "
              "agents' logs leave this time out. Agents can still read, and you can still remember "
              "and import.",
          .examples = {{"pause", ""}},
          .outputs = {{"paused", kBoolean}},
          .permission = Permission::owner,
          .target = Target::none,
          .runs_with_faulty_settings = true,
          .handler = switch_recording<true>};
}

Operation resume_operation() {
  return {.name = "resume",
          .summary = "Record again after a pause",
          .details = "What was said meanwhile stays unrecorded.",
          .examples = {{"resume", ""}},
          .outputs = {{"paused", kBoolean}},
          .permission = Permission::owner,
          .target = Target::none,
          .handler = switch_recording<false>};
}

}  // namespace keepstone
