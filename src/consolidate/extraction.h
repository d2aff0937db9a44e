#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "gate/gate.h"
#include "models/language_model.h"

// Proposes claims. Nothing here is trusted: all of it goes to the gate.

namespace keepstone {

/// Raise it with any change to a prompt, or to how sentences are chosen. Each run records it.
inline constexpr std::string_view kPromptVersion = "1";

struct Proposal {
  Claim claim;
  /// The bytes of the turn that it rests on.
  ByteRange cited;
  /// Empty for a quote.
  std::string model;
};

struct Proposals {
  std::vector<Proposal> claims;
  /// If there are none, why: one fixed word, such as "question", "pasted" or "small_talk".
  std::string_view why_none;
};

/// A person's turn, with the one before it, which it may answer.
struct TurnInContext {
  Utterance turn;
  std::optional<Utterance> before;
  /// The strictest class of the two.
  Privacy privacy = Privacy::restricted;
};

/// The sentences in which the speaker says something worth keeping, and which can stand alone.
[[nodiscard]] Proposals propose_quotes(const Utterance& turn);

/// Whether a turn is worth a strong model's time. `classifier` may be null: the words then decide.
[[nodiscard]] Result<bool> is_worth_reading(const TurnInContext& turn, LanguageModel* classifier,
                                            Task& task);

/// Sentences that stand alone: in the first person for the owner, and by name for anybody else.
/// Fails as `complete` does, or with `invalid_input` if the answer is not what was asked for.
[[nodiscard]] Result<Proposals> propose_paraphrases(const TurnInContext& turn, LanguageModel& model,
                                                    Task& task);

/// One sentence that sums up a page's facts. Fails in the same ways.
[[nodiscard]] Result<Proposal> propose_summary(std::string_view title, std::span<const Claim> facts,
                                               Privacy privacy, LanguageModel& model, Task& task);

}  // namespace keepstone
