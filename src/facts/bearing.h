#pragma once

#include <optional>

#include "facts/tagging.h"
#include "gate/gate.h"
#include "memory/annotation.h"

// Which part of a life a sentence bears on, and how much.

namespace keepstone {

/// The topic of a birth, death, wedding, move, diagnosis or change of job that is told as having
/// happened. Nothing for one that is denied or only hoped for.
[[nodiscard]] std::optional<Topic> life_event_in(const TaggedText& words);

/// A win, a start or a finish: less than a life event, and more than an outing.
[[nodiscard]] bool tells_of_achievement(const TaggedText& words);

/// What somebody is for years on end: "I am left-handed", "I grew up in Cork".
[[nodiscard]] bool tells_of_trait(const TaggedText& words);

[[nodiscard]] bool tells_of_job(const TaggedText& words);

/// Illness that passes, and illness that does not.
[[nodiscard]] bool tells_of_ailment(const TaggedText& words);
[[nodiscard]] bool tells_of_condition(const TaggedText& words);

/// By the main clause, or by the rest if that settles nothing. `annotation` has its mentions.
[[nodiscard]] Topic topic_of(const TaggedText& words, const Claim& fact,
                             const Annotation& annotation);

}  // namespace keepstone
