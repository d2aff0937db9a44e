#pragma once

#include <cstdint>
#include <string>

#include "assistant/briefing.h"

namespace keepstone {

[[nodiscard]] std::string instructions_for(const Persona& persona, const Manner& manner);
[[nodiscard]] std::int64_t tokens_for_an_answer(const Manner& manner);

/// For the free text of an answer.
[[nodiscard]] Prompt answer_prompt(const Briefing& briefing, const Percept& percept, Time now);

}  // namespace keepstone
