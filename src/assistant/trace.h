#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assistant/conversation.h"

// What the assistant did in a turn. Its id is that of the owner's message.

namespace keepstone {

enum class Stage : std::uint8_t { perceive, gather, reason, plan, permission, act, answer, record };

/// Indexed by `Stage`. They are stored.
inline constexpr std::array<std::string_view, 8> kStageNames = {
    "perceive", "gather", "reason", "plan", "permission", "act", "answer", "record"};

struct StageNote {
  Stage stage = Stage::perceive;
  std::string text;
  /// What it looked at or made.
  std::vector<Id> items;
  /// Those whose words its text may hold, beside the owner's message.
  std::vector<Id> rests_on;
};

/// Leaves the text out if what it rests on has been forgotten meanwhile. Within a write.
[[nodiscard]] Result<void> record_stage(Store& store, Recorder& recorder, const Id& trace,
                                        StageNote note);

struct Trace {
  Item question;
  /// The first is the turn's own. Others tell how its plan went on.
  std::vector<Item> answers;
  std::vector<Noted> stages;
};

/// By the id of the question, of an answer or of a stage. Within a transaction.
[[nodiscard]] Result<Trace> read_trace(Store& store, Scope scope, std::string_view typed);

namespace field {
inline constexpr std::string_view kStage = "stage";
}

}  // namespace keepstone
