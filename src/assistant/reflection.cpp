#include "assistant/reflection.h"

#include "assistant/conversation.h"
#include "assistant/wording.h"
#include "consolidate/consolidate.h"
#include "facts/procedure.h"
#include "facts/remember.h"
#include "memory/succession.h"
#include "sync/merger.h"

namespace keepstone {
namespace {

constexpr std::int64_t kTurnsReflectedOn = 400;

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

Result<void> keep_procedure_in(const Assistant& assistant, const Item& turn,
                               Reflection& reflection) {
  Store& store = assistant.store();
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
    reflection.proposals = std::ssize(TRY(open_noted(assistant.store(), kProposalEvent)));
  }
  const std::optional<MergerRole> role =
      TRY(MergerRole::take_or_submit(assistant.mind, assistant.task));
  if (!role) return reflection;
  for (const Item& turn : turns) {
    if (role_of(turn.body) == Role::user) TRY(keep_procedure_in(assistant, turn, reflection));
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

}  // namespace keepstone
