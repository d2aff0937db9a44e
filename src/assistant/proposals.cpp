#include "assistant/proposals.h"

#include "assistant/perception.h"
#include "assistant/wording.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestPrinciple = 200;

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

Result<void> settle_proposal(Store& store, Recorder& recorder, std::string_view typed,
                             bool is_accepted) {
  const Noted proposal = TRY(find_noted(store, typed, {&kProposalEvent, 1},
                                        "a proposal. `keepstone review proposals` lists them"));
  if (!TRY(is_still_open(store, proposal.id())))
    return fail(Errc::not_found, "That proposal is settled already.");
  if (is_accepted) TRY(change_persona(store, recorder, changes_in(proposal.text())));
  return close_noted(recorder, proposal.id(), is_accepted ? "accepted" : "dismissed");
}

}  // namespace keepstone
