#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/task.h"
#include "models/catalog.h"
#include "models/model_folder.h"

namespace keepstone {

struct Inference {
  std::string premise;
  std::string hypothesis;
};

/// Probabilities that add up to one.
struct Entailment {
  float entailed = 0;
  float neutral = 0;
  float contradicted = 0;
};

/// Says whether one English text follows from another. Safe to share between threads.
class Entailer {
 public:
  static constexpr Job kJob = Job::entailment;

  /// `threads` is 0 for one on each core.
  [[nodiscard]] static Result<Entailer> load(const ModelFolder& model, std::size_t threads);

  [[nodiscard]] Result<std::vector<Entailment>> judge(std::span<const Inference> inferences,
                                                      const Task& task) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace keepstone
