#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gate/gate.h"
#include "gate/reading.h"

namespace keepstone {

/// One sentence of a source.
struct Line {
  std::size_t turn = 0;
  /// The owner has a made-up name, as the model reads names best.
  std::string speaker;
  std::string listener;
  bool is_assistant = false;
  Stance stance = Stance::statement;
  /// As it was said, but with a correction put in.
  std::string text;
  Parse reading;
  /// The line that answers it, for a question or for the assistant's last words.
  std::optional<std::size_t> reply;
  /// The reply is a plain yes or no, which the moods now show.
  bool is_settled = false;
};

/// Every sentence of a source with its stance, in the light of the turns around it, but not read.
[[nodiscard]] std::vector<Line> source_lines(std::span<const Utterance> source);

/// A claim's sentence, and the part of a source that may bear on it.
struct Evidence {
  /// With names for "I" and "the user".
  std::string claim_text;
  Parse claim;
  std::vector<Line> lines;
  /// The meanings of the speakers' names.
  std::vector<std::string> cast;
};

/// Reads a few dozen lines at the most, however long the source.
[[nodiscard]] Evidence gather_evidence(const Claim& claim, std::span<const Line> lines);

}  // namespace keepstone
