#pragma once

#include <string>
#include <string_view>

// What one sentence of a model's asserts, by its English wording.

namespace keepstone {

/// "I have sent it", "I'll book that". If `was_asked_to_act`, also "Done" and "It has been sent".
[[nodiscard]] bool claims_work(std::string_view sentence, bool was_asked_to_act);

/// It is written as a call to a tool, which only a plan can make.
[[nodiscard]] bool imitates_a_tool_call(std::string_view sentence);

[[nodiscard]] bool claims_to_be_human(std::string_view sentence);

/// "Your dog is called Biscuit", but not advice, a question or a courtesy.
[[nodiscard]] bool asserts_about_the_person(std::string_view sentence);

[[nodiscard]] bool admits_not_knowing(std::string_view sentence);

/// It advises, supposes or asks, and so asserts nothing.
[[nodiscard]] bool is_hedged(std::string_view sentence);

/// Without an opening such as "Yes," or "You told me that".
[[nodiscard]] std::string_view without_lead_in(std::string_view sentence);

/// Without what looks like a citation or a mark of ours, which only code may write.
[[nodiscard]] std::string without_citations(std::string_view sentence);

/// How much of an unfinished sentence can be shown, because none of the above could undo it.
[[nodiscard]] std::size_t safe_start_of(std::string_view unfinished);

}  // namespace keepstone
