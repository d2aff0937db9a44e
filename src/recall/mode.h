#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/task.h"
#include "memory/store.h"
#include "models/chosen_model.h"

namespace keepstone {

/// Recall's steps down, from the best.
enum class Mode : std::uint8_t { hybrid, keyword, fallback };

inline constexpr std::array<std::string_view, 3> kModeNames = {"hybrid", "keyword", "fallback"};

/// Whether search by meaning can run on this mind now, without loading the model. Anything short
/// of a vector for every passage is a notice. Within a transaction.
[[nodiscard]] Result<Mode> assess_mode(Store& store, const EmbeddingModel& model, Task& task);

void notice_keywords_only(Task& task, std::string_view cause);

}  // namespace keepstone
