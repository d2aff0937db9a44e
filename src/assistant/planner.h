#pragma once

#include "assistant/assistant.h"
#include "assistant/plans.h"
#include "models/language_model.h"

namespace keepstone {

/// A goal for each errand. The model is asked only about those that cue a tool which no rule could
/// fill in. It sees the errand's words and nothing else, and a step outside the cued tools is
/// dropped.
[[nodiscard]] Result<Goal> plan_errands(const Assistant& assistant, std::string_view request,
                                        const std::vector<Errand>& errands, LanguageModel& model);

/// A look at each granted repository. It has no goals if there is none.
[[nodiscard]] Result<Goal> plan_look_at_git(const Assistant& assistant);

}  // namespace keepstone
