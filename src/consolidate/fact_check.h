#pragma once

#include <vector>

#include "facts/comparison.h"
#include "recall/inquiry.h"

namespace keepstone {

struct Checked {
  Judgement judgement;
  /// What the verdict rests on.
  std::vector<Item> evidence;
};

/// Whether the mind supports a claim as things stand. Standing facts decide first. Failing those,
/// the nearest messages and notes do, less any that gave a fact which has since been replaced.
[[nodiscard]] Result<Checked> check_against_mind(Mind& mind, Scope scope, const Claim& claim,
                                                 const Inquiry& inquiry, const Judges& judges,
                                                 Task& task);

}  // namespace keepstone
