#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/items.h"
#include "memory/mind.h"
#include "models/language_model.h"

// What consolidation writes down about itself.

namespace keepstone {

/// A claim that did not get through. It is no item, and is erased with its sources.
struct Rejection {
  std::string text;
  std::string reason;
  std::string model;
  float score = 0;
  std::vector<Id> sources;
  Privacy privacy = Privacy::restricted;
  /// Once it is read back.
  Id id;
  std::string run;
};

[[nodiscard]] Result<Id> record_rejection(Recorder& recorder, const Rejection& rejection,
                                          std::string_view run);
/// Those whose sources the scope may see, newest first. Within a transaction.
[[nodiscard]] Result<std::vector<Rejection>> read_rejections(Store& store, Scope scope);

/// An episode that was read. `why_none` is a fixed word, or empty if it gave a fact.
struct RunInput {
  Id episode;
  std::string why_none;
};

/// One step of a run, which commits with all that it wrote; or the sum of a run's steps.
struct RunRecord {
  std::string run;
  std::string model;
  std::string gate_model;
  std::string prompt_version;
  std::vector<RunInput> inputs;
  std::int64_t accepted = 0;
  std::int64_t repeated = 0;
  std::int64_t rejected = 0;
  std::int64_t pages = 0;
  Spending spent;
  /// Of the commitments of the facts written, so it confirms no guess at an erased one.
  std::string output_hash;
  /// Once it is read back.
  Time at = 0;
};

[[nodiscard]] Result<void> record_step(Recorder& recorder, const RunRecord& step);
/// Newest first. Within a transaction.
[[nodiscard]] Result<std::vector<RunRecord>> read_runs(Store& store);

}  // namespace keepstone
