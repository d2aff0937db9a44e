#pragma once

#include <string>
#include <vector>

#include "assistant/briefing.h"

namespace keepstone {

struct Hypothesis {
  std::string claim;
  /// Never empty, and all among the briefing's grounds.
  std::vector<Id> evidence;
  Verdict verdict = Verdict::unsupported;
};

/// Asks the model for hypotheses, keeps those that fit the schema and cite what it was given, and
/// has the gate judge each against its evidence.
[[nodiscard]] Result<std::vector<Hypothesis>> form_hypotheses(const Assistant& assistant,
                                                              const Briefing& briefing,
                                                              LanguageModel& model);

}  // namespace keepstone
