#pragma once

#include <string>
#include <vector>

#include "assistant/assistant.h"
#include "models/language_model.h"

// Is it still the same assistant, on another model or machine? Its questions are asked aside, and
// never enter the conversation.

namespace keepstone {

/// What the answers were given under.
struct Circumstances {
  std::string model;
  /// The start of the key that signs for this copy of the mind.
  std::string machine;
  std::string identity;
  std::string manner;

  friend bool operator==(const Circumstances&, const Circumstances&) = default;
};

struct Attempt {
  std::string answer;
  /// Whether the item that the question was drawn from reached the model, and the answer has what
  /// was left out of it.
  bool is_recalled = false;
  bool is_right = false;
};

struct Probe {
  std::string question;
  std::string expected;
  /// Absent for the question about its own name.
  std::optional<Id> source;
  Attempt before;
  Attempt after;
};

struct Continuity {
  Time recorded_at = 0;
  Circumstances before;
  Circumstances after;
  std::vector<Probe> probes;
};

/// Draws up to `count` questions from the mind, asks them, and stores the answers in place of any
/// earlier ones. Each is forgotten with its source.
[[nodiscard]] Result<Continuity> record_continuity(const Assistant& assistant, LanguageModel& model,
                                                   std::int64_t count);

/// Asks the stored questions again.
[[nodiscard]] Result<Continuity> check_continuity(const Assistant& assistant, LanguageModel& model);

}  // namespace keepstone
