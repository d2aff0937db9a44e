#pragma once

#include <string>
#include <vector>

#include "gate/objections.h"

namespace keepstone {

/// A few lines of a source, retold so that the model sees who said what.
struct Premise {
  std::string text;
  std::vector<std::size_t> turns;
  /// How many of the claim's content words it lacks, and has.
  int lacking = 0;
  int shared = 0;
  /// More than one sentence, unless they are a question and its answer.
  bool is_wide = false;
  /// Its sentences are of one turn, and a pronoun ties them or the claim only lists them.
  bool is_tied = false;
};

/// At most three, from the narrowest to the widest. None if nothing was said that could bear.
[[nodiscard]] std::vector<Premise> premises_for(const Evidence& evidence, const Matches& matches);

}  // namespace keepstone
