#pragma once

#include <string_view>
#include <vector>

#include "assistant/briefing.h"

namespace keepstone {

/// How one sentence of an answer stands to what the model was given.
struct Footing {
  /// The grounds that hold most of what it adds to the question, the best first. Two at most.
  std::vector<const Ground*> grounds;
  /// It says something that the question does not.
  bool has_news = false;
  /// It has a name or a number that is in no ground.
  bool has_invention = false;
};

/// By shared words alone, which is enough to cite and not enough to vouch.
[[nodiscard]] Footing footing_of(std::string_view sentence, const Briefing& briefing);

/// The ground from which the gate accepts a sentence about the person, if nothing newer in the
/// briefing changes it. The owner's words of this turn count too, as a ground with no id.
[[nodiscard]] Result<std::optional<Ground>> vouch_for(const Assistant& assistant,
                                                      std::string_view sentence,
                                                      const Briefing& briefing);

/// Whether its first word names a person or a pet whom the grounds speak of. No model can know more
/// of them than it was given.
[[nodiscard]] bool opens_with_an_acquaintance(std::string_view sentence, const Briefing& briefing);

/// Whether a model has copied the owner's "I" from a ground, rather than spoken of itself.
[[nodiscard]] bool parrots_the_owner(std::string_view sentence, const Briefing& briefing);

/// Every item whose words an answer may have taken. The answer is forgotten with any of them.
[[nodiscard]] std::vector<Id> items_behind(std::string_view answer, const Briefing& briefing);

}  // namespace keepstone
