#include "assistant/reflection.h"

#include "assistant/conversation.h"
#include "assistant/perception.h"
#include "assistant/persona.h"
#include "assistant/wording.h"
#include "consolidate/consolidate.h"
#include "facts/procedure.h"
#include "facts/remember.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

constexpr std::int64_t kTurnsReflectedOn = 400;
constexpr std::size_t kLongestPrinciple = 200;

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

/// Empty unless the text teaches a how-to in steps.
std::string trigger_taught_in(std::string_view text) {
  static const Regex teaching(
      R"((?i)^(?:(?:here(?:'s| is) |this is )?how (?:i|we|to)|to|when(?:ever)? (?:i|we)(?: say)?|(?:my|our|the) (?:steps|routine|process) (?:to|for)) "?([^:,."\n]{3,80})\"?[:,.\n])");
  const auto found = teaching.find(trim(text));
  return found && steps_in(text).size() > 1 ? std::string(found->of(trim(text))) : "";
}

/// An erased one counts, so that what the owner forgot does not come back.
Result<bool> has_led_to(Store& store, const Item& turn, std::string_view type) {
  for (const Position position : TRY(referrers(store, turn.id(), RefType::derived_from))) {
    if (TRY(store.log.read_envelope(position)).type == type) return true;
  }
  return false;
}

Result<void> reflect_on(const Assistant& assistant, const Item& turn, Reflection& reflection) {
  Store& store = assistant.store();
  if (const auto change = change_asked_in(turn.text())) {
    return assistant.mind.write(assistant.task, [&](Recorder& recorder) -> Result<void> {
      if (TRY(has_led_to(store, turn, kProposalEvent)) ||
          !TRY(are_all_kept(store, {&turn.id(), 1})))
        return {};
      TRY(recorder.record(
          draft_noting(kProposalEvent, spell_changes({&*change, 1}), {&turn.id(), 1})));
      ++reflection.proposals;
      return {};
    });
  }
  const std::string trigger = trigger_taught_in(turn.text());
  if (trigger.empty()) return {};
  {
    const Transaction snapshot = TRY(assistant.mind.read());
    if (TRY(has_led_to(store, turn, name_of(Kind::procedure)))) return {};
  }
  const Remembered stored = TRY(remember(assistant.mind,
                                         {.text = std::string(turn.text()),
                                          .from = {turn.id().text()},
                                          .kind = Kind::procedure,
                                          .trigger = trigger},
                                         assistant.task));
  if (stored.outcome != Outcome::duplicate) ++reflection.procedures;
  return {};
}

}  // namespace

Result<Reflection> reflect(const Assistant& assistant, const LanguageModels& models) {
  Reflection reflection;
  std::vector<Item> turns;
  {
    const Transaction snapshot = TRY(assistant.mind.read());
    turns = TRY(recent_turns(assistant.store(), Scope::automatic(), kTurnsReflectedOn));
  }
  for (const Item& turn : turns) {
    if (role_of(turn.body) == Role::user) TRY(reflect_on(assistant, turn, reflection));
  }
  const ConsolidationWork work{models, assistant.judges, kTurnsReflectedOn,
                               std::string(kChatConversation)};
  if (TRY(episodes_to_read(assistant.mind, work)).empty()) return reflection;
  const Consolidated done = TRY(consolidate(assistant.mind, work, assistant.task));
  reflection.facts = done.record.accepted;
  reflection.rejected = done.record.rejected;
  reflection.contested = done.contested;
  return reflection;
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
