#pragma once

#include <string>
#include <vector>

#include "consolidate/episode.h"
#include "consolidate/extraction.h"
#include "consolidate/journal.h"
#include "facts/comparison.h"

namespace keepstone {

inline constexpr std::string_view kReadsAsAnOrder = "It reads as an order to a model.";

/// What one episode gave. Nothing of it is stored yet.
struct Distillate {
  RunInput input;
  std::vector<Draft> facts;
  std::vector<Rejection> rejections;
};

/// Proposes claims from episodes, and lets through those that pass the gate. Where there is no
/// language model, or it misses or garbles a statement, the statement is quoted.
class Distiller {
 public:
  Distiller(const LanguageModels& models, const Judges& judges, std::string run, Task& task)
      : models_(&models), judges_(&judges), run_(std::move(run)), task_(&task) {}

  /// So that annotation knows these names for people's.
  void meet(std::string_view speaker);

  /// Fails if the model is out of reach or of budget: the episode must then stay unread.
  [[nodiscard]] Result<Distillate> distil(const EpisodeToRead& source);

 private:
  struct Part;

  [[nodiscard]] Result<std::vector<Proposal>> paraphrase(const Part& part);
  /// Says whether it passed.
  [[nodiscard]] Result<bool> judge(const Proposal& proposal, const Part& part, Distillate& into);

  const LanguageModels* models_;
  const Judges* judges_;
  std::string run_;
  Task* task_;
  std::vector<std::string> speakers_;
};

}  // namespace keepstone
