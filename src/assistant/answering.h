#pragma once

#include <functional>
#include <string>
#include <vector>

#include "assistant/briefing.h"

namespace keepstone {

/// A model's answer, as the owner got it.
struct Spoken {
  std::string text;
  std::vector<Id> cited;
  std::vector<std::string> unverified;
  /// How many sentences were left out, for claiming work or imitating a tool call.
  std::int64_t left_out = 0;
  bool is_unknown = false;
  bool is_stopped = false;
  /// How long the checks took while the model was running.
  double checking_ms = 0;
};

/// Has the model answer, and checks each sentence on its way to `emit`. Words go out as they come,
/// except where the rest of their sentence could make them unfit to show. `has_acted` says that the
/// owner has just been told what tools did.
[[nodiscard]] Result<Spoken> speak(const Assistant& assistant, LanguageModel& model,
                                   const Briefing& briefing, const Percept& percept, bool has_acted,
                                   const std::function<void(std::string_view)>& emit);

}  // namespace keepstone
