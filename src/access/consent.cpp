#include "access/consent.h"

#include "memory/decisions.h"

namespace keepstone {
namespace {

// The names of an event's fields. They are stored.
constexpr std::string_view kKind = "kind";
constexpr std::string_view kSubject = "subject";
constexpr std::string_view kDecision = "decision";
constexpr std::string_view kClass = "class";
constexpr std::string_view kPurpose = "purpose";

}  // namespace

Result<Policy> Policy::load(Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  Policy policy;
  for (const Event& event : TRY(decisions_of(mind.store(), kConsentEvent))) {
    const Body& body = *event.body;
    const auto* kind = std::ranges::find(kConsentKindNames, body.field(kKind));
    if (kind == kConsentKindNames.end()) continue;
    policy.apply({static_cast<ConsentKind>(kind - kConsentKindNames.begin()),
                  std::string(body.field(kSubject)), body.field(kDecision) == "given",
                  privacy_named(body.field(kClass)), std::string(body.field(kPurpose)),
                  event.envelope.id, event.envelope.recorded_at});
  }
  return policy;
}

void Policy::apply(Consent consent) {
  const bool ends_all = !consent.is_given && consent.subject == kEverybody;
  std::erase_if(consents_, [&](const Consent& earlier) {
    return earlier.kind == consent.kind && (ends_all || earlier.subject == consent.subject);
  });
  const Time now = consent.at;
  consents_.push_back(std::move(consent));
  for (const std::string_view agent : kAgentSources) {
    if (!allows(ConsentKind::storage, agent)) {
      withdrawn_since_.try_emplace(agent, now);
    } else if (const auto since = withdrawn_since_.extract(agent)) {
      gaps_.push_back({{since.mapped(), now}, std::string(agent)});
    }
  }
}

const Consent* Policy::find(ConsentKind kind, std::string_view subject) const {
  for (const std::string_view wanted : {subject, kEverybody}) {
    for (const Consent& consent : consents_) {
      if (consent.kind == kind && consent.subject == wanted) return &consent;
    }
  }
  return nullptr;
}

bool Policy::allows(ConsentKind kind, std::string_view subject) const {
  const Consent* consent = find(kind, subject);
  return consent != nullptr ? consent->is_given
                            : kind == ConsentKind::storage || kind == ConsentKind::use;
}

Privacy Policy::reach(ConsentKind kind, std::string_view subject) const {
  if (!allows(kind, subject)) return Privacy::public_;
  const Consent* consent = find(kind, subject);
  if (consent == nullptr) return Privacy::private_;
  // What is private goes only to a provider that the owner has named.
  const bool is_blanket = kind == ConsentKind::cloud && consent->subject == kEverybody;
  return std::max(consent->strictest, is_blanket ? Privacy::shareable : Privacy::private_);
}

Result<void> record_consent(Mind& mind, const Consent& consent, Task& task) {
  Draft draft{.type = kConsentEvent, .flags = kMustUnderstand};
  draft.body.interpretation = Interpretation::user_confirmed;
  draft.body.set(kKind, std::string(kConsentKindNames[std::to_underlying(consent.kind)]));
  draft.body.set(kSubject, consent.subject);
  draft.body.set(kDecision, consent.is_given ? "given" : "withdrawn");
  draft.body.set(kClass, std::string(name_of(consent.strictest)));
  draft.body.set(kPurpose, consent.purpose);
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    TRY(recorder.record(std::move(draft)));
    return {};
  });
}

}  // namespace keepstone
