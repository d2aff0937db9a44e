#pragma once

#include <string>
#include <vector>

#include "assistant/assistant.h"
#include "assistant/perception.h"
#include "assistant/persona.h"
#include "assistant/wording.h"
#include "models/language_model.h"

namespace keepstone {

/// Something that the model was given, and that an answer may rest on.
struct Ground {
  Id id;
  /// The part that it was given.
  Utterance said;
  Stems stems;
  Time at = 0;
  bool is_the_owners = false;
  /// A later fact has changed what it says.
  bool is_outdated = false;
  /// It is there only because it is recent.
  bool is_only_recent = false;
  /// False for a record of the assistant's, which `show` cannot open.
  bool is_citable = true;

  [[nodiscard]] static Ground of(const Item& item, std::string_view words, const Judges& judges);
};

/// The working tier of one turn. It is made afresh from the log each time.
struct Briefing {
  Persona persona;
  Manner manner{};
  /// The owner's words, shortened if they would not fit.
  std::string question;
  /// Quoted memory, and whatever tools have read.
  std::string context;
  /// Quoted window titles. Only the prompt for the answer has them, and it then stays local.
  std::string windows;
  std::vector<Prompt::Exchange> history;
  std::vector<Ground> grounds;
  /// What the answers in `history` rest on, since a model can repeat it from there.
  std::vector<Ground> behind_history;
  /// How many tokens are left for what a tool reads.
  std::int64_t room = 0;

  /// Of the grounds that were recalled for this turn.
  [[nodiscard]] std::vector<Id> recalled() const;

  /// Adds what a tool read, unless it is flagged. True if some had to be left out.
  [[nodiscard]] bool add_evidence(const Item& evidence, const Judges& judges);
};

/// Gathers from facts, pages, procedures, episodes and the recent turns. A follow-up takes on the
/// subject of the turn before, which `percept` then reflects.
[[nodiscard]] Result<Briefing> gather_briefing(const Assistant& assistant, std::string_view text,
                                               Percept& percept, bool with_history);

}  // namespace keepstone
