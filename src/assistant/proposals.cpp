#include "assistant/proposals.h"

#include "assistant/perception.h"
#include "assistant/wording.h"
#include "facts/remember.h"
#include "sync/merger.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestPrinciple = 200;

/// With its sources, but without replacing anything: the merger may have moved on.
Result<void> accept_fact(Store& store, Recorder& recorder, const Noted& stale) {
  Draft draft{.type = name_of(Kind::fact), .body = stale.body};
  for (const Id& source : stale.envelope.targets(RefType::derived_from)) {
    draft.refs.push_back({RefType::derived_from, source});
    if (const auto row =
            TRY(Items(store, Scope::everything()).at(TRY(store.log.find(source)).value_or(0))))
      draft.body.privacy = std::min(draft.body.privacy, row->privacy);
  }
  TRY(record_fact(store, recorder, std::move(draft)));
  return {};
}

}  // namespace

std::optional<PersonaChange> change_asked_in(std::string_view text) {
  static const Regex name(
      R"((?i)^(?:from now on,? )?(?:call yourself|your (?:new )?name (?:is|will be|should be)(?: now)?|i(?:'ll| will|'m going to| want to) call you|change your name to|you are now called|you're now called) "?((?-i:[A-Z])[\w-]*(?: (?-i:[A-Z])[\w-]*)?))");
  static const Regex boundary(
      R"((?i)^(?:from now on|in future|going forward),? (?:please |you (?:must|should) )?(?:never|don't|do not) ([^.!?\n]+)|^never ([^.!?\n]+) again\b)");
  static const Regex value(
      R"((?i)^(?:from now on|in future|going forward),? (?:please |you (?:must|should) )?((?:always|be) [^.!?\n]+))");
  const std::string plain = straighten_punctuation(std::string(without_courtesies(text)));
  if (const auto found = name.find(plain))
    return PersonaChange{Facet::name, std::string(found->of(plain))};
  if (const auto found = boundary.find(plain))
    return PersonaChange{Facet::boundary,
                         fmt("Never {}.", clipped(found->of(plain), kLongestPrinciple))};
  const auto found = value.find(plain);
  if (!found) return std::nullopt;
  std::string words = clipped(found->of(plain), kLongestPrinciple) + ".";
  words.front() = static_cast<char>(std::toupper(words.front()));
  return PersonaChange{Facet::value, std::move(words)};
}

Result<Id> record_proposal(Recorder& recorder, const PersonaChange& change, const Id& request) {
  return TRY(recorder.record(
                 draft_noting(kProposalEvent, spell_changes({&change, 1}), {&request, 1})))
      .envelope.id;
}

Result<std::vector<Noted>> open_proposals(Store& store) {
  std::vector<Noted> proposals = TRY(open_noted(store, kProposalEvent));
  for (Event& stale : TRY(stale_proposals(store)))
    proposals.push_back({std::move(stale.envelope), std::move(stale.body).value_or(Body{})});
  return proposals;
}

Result<void> settle_proposal(Store& store, Recorder& recorder, std::string_view typed,
                             bool is_accepted) {
  constexpr std::array kTypes = {kProposalEvent, kPersonaEvent, name_of(Kind::fact)};
  const Noted proposal =
      TRY(find_noted(store, typed, kTypes, "a proposal. `keepstone review proposals` lists them"));
  if (!std::ranges::contains(TRY(open_proposals(store)), proposal.id(), &Noted::id))
    return fail(Errc::not_found, "That is no proposal, or is settled already.");
  if (is_accepted && kind_of(proposal.envelope)) {
    TRY(accept_fact(store, recorder, proposal));
  } else if (is_accepted && !TRY(change_persona(store, recorder, changes_in(proposal.text())))) {
    return fail(Errc::forbidden,
                "Only the merger changes the assistant's identity. Accept it there, or run "
                "`keepstone device merger` here first.");
  }
  return close_noted(recorder, proposal.id(), is_accepted ? "accepted" : "dismissed");
}

}  // namespace keepstone
