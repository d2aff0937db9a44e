#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "facts/relation.h"
#include "memory/items.h"
#include "memory/mind.h"

namespace keepstone {

/// What it takes to compare facts.
struct Judges {
  /// Null to go by keywords alone.
  EmbeddingModel* embedder = nullptr;
  EntailmentModel* entailer = nullptr;
  /// The speaker who is the owner, if the settings name one.
  std::string owner_name;

  [[nodiscard]] Claim claim_in(const Body& fact) const;
};

/// Another fact that a new one repeats or conflicts with.
struct Likeness {
  /// Where it is stored; or else 0, and its place among the new facts.
  Position position = 0;
  std::size_t among_new = 0;
  Relation relation = Relation::coexists;
};

/// For each new fact, its likenesses among the facts of its project that the scope may see,
/// replaced ones too, and among the new facts before it. Models run with no lock or transaction
/// held, so a likeness may be gone by the time of the write.
[[nodiscard]] Result<std::vector<std::vector<Likeness>>> compare_facts(Mind& mind, Scope scope,
                                                                       std::span<const Body> facts,
                                                                       const Judges& judges,
                                                                       Task& task);

}  // namespace keepstone
