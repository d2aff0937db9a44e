#pragma once

#include <functional>
#include <string>
#include <vector>

#include "consolidate/episode.h"
#include "consolidate/extraction.h"
#include "consolidate/journal.h"
#include "consolidate/model_calls.h"
#include "facts/comparison.h"

namespace keepstone {

inline constexpr std::string_view kReadsAsAnOrder = "It reads as an order to a model.";

/// A call about one part of an episode, and which of the episode's claims came of that part.
struct PartCall {
  CallRecord record;
  std::size_t first_fact = 0;
  std::size_t first_rejection = 0;
  std::size_t facts = 0;
  std::size_t rejections = 0;
};

/// What one episode gave. Nothing of it is stored yet.
struct Distillate {
  RunInput input;
  std::vector<Draft> facts;
  std::vector<Rejection> rejections;
  std::vector<PartCall> calls;
};

/// Proposes claims from episodes, and lets through those that pass the gate. Where there is no
/// language model, or it misses or garbles a statement, the statement is quoted.
class Distiller {
 public:
  Distiller(const LanguageModels& models, const Judges& judges, std::string run, Task& task)
      : models_(&models), judges_(&judges), run_(std::move(run)), task_(&task) {}

  /// So that annotation knows these names for people's.
  void meet(std::string_view speaker);

  /// Fails if the model is out of reach or of budget: the episode must then stay unread, and
  /// only the calls in `into` count. So too if it gives false, which it does once `may_read`
  /// does. That is asked before each part.
  [[nodiscard]] Result<bool> distil(const EpisodeToRead& source,
                                    const std::function<Result<bool>()>& may_read,
                                    Distillate& into);

 private:
  struct Part;

  [[nodiscard]] Result<std::vector<Proposal>> paraphrase(const Part& part, Distillate& into);
  /// Says whether it passed.
  [[nodiscard]] Result<bool> judge(const Proposal& proposal, const Part& part, Distillate& into);

  const LanguageModels* models_;
  const Judges* judges_;
  std::string run_;
  Task* task_;
  std::vector<std::string> speakers_;
};

}  // namespace keepstone
