#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/task.h"
#include "models/chosen_model.h"

namespace keepstone {

/// One turn of a source.
struct Utterance {
  /// Empty for the owner, and for text that names no speaker.
  std::string speaker;
  std::string text;
  bool is_assistant = false;
};

/// Lines that start with "Name:" are turns. Any other text is one turn of the owner's.
[[nodiscard]] std::vector<Utterance> read_dialogue(std::string_view source);

/// A sentence, and who "I" is in it: the owner, if `speaker` is empty.
struct Claim {
  std::string text;
  std::string speaker;
};

enum class Verdict : std::uint8_t { supported, contradicted, unsupported };

inline constexpr std::array<std::string_view, 3> kVerdictNames = {"supported", "contradicted",
                                                                  "unsupported"};

struct Judgement {
  Verdict verdict = Verdict::unsupported;
  /// From 0 to 1: how likely the source is to support the claim.
  float score = 0;
  /// A fixed sentence, which quotes neither the claim nor the source.
  std::string_view reason;
  /// The turns that the verdict rests on, as places in the source.
  std::vector<std::size_t> turns;
};

/// Does this source support that claim? It fails closed: without the model, or in a language that
/// it cannot judge, only an exact quote passes, and a notice says so. The model is loaded only if
/// it is needed. Fails only when interrupted.
[[nodiscard]] Result<Judgement> judge_claim(const Claim& claim, std::span<const Utterance> source,
                                            EntailmentModel& model, Task& task);

}  // namespace keepstone
