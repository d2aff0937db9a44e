#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assistant/answering.h"
#include "assistant/plans.h"
#include "assistant/relationship.h"

namespace keepstone {

struct TurnTaken {
  /// With the accounts of what tools did before the model's words.
  Spoken spoken;
  /// What it cites, and then the rest of what was recalled for it.
  std::vector<Id> sources;
  Id trace;
  /// Absent if something that it rests on was forgotten while it was written.
  std::optional<Id> answer;
  std::optional<GoalTree> plan;
  /// Those that fell due with no server running.
  std::vector<Bond> reminders;
  double model_ms = 0;
};

/// Fails for text that can never be a turn, before any mind is opened or made.
[[nodiscard]] Result<void> check_turn(std::string_view text);

/// One cycle, from perceiving to recording. The owner's words are stored before a model or a tool
/// runs, so a failure does not lose them. `thinks` has the model form hypotheses first.
[[nodiscard]] Result<TurnTaken> take_turn(const Assistant& assistant, LanguageModel& model,
                                          const std::string& text, bool thinks);

/// Within a write. A prompt that left this machine is kept whole, for the audit; of any other only
/// the cost, since the trace has what it held.
[[nodiscard]] Result<void> record_chat_calls(Store& store, Recorder& recorder,
                                             std::vector<ModelCall> calls,
                                             const std::vector<Id>& given);

}  // namespace keepstone
