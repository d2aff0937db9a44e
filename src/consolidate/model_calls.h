#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/mind.h"
#include "models/language_model.h"

// A prompt and its answer are remembered text, so they are kept in the mind, where `forget` and
// encryption reach them.

namespace keepstone {

struct CallRecord {
  ModelCall call;
  /// The items that its input quotes.
  std::vector<Id> sources;
  /// The facts, rejections and summary that its output holds. It is erased with any of these too.
  std::vector<Id> results;
  std::string run;
  /// Once it is read back. The class is the strictest that it, or any item it holds, has now.
  Id id;
  Privacy privacy = Privacy::restricted;
};

/// If a source was forgotten or hidden while the model ran, it keeps the cost and no text.
[[nodiscard]] Result<void> record_model_call(Store& store, Recorder& recorder, CallRecord record);

/// For calls whose answers are not going to be used. It keeps no output: a later run may make the
/// same fact, and forgetting that would not reach this copy.
[[nodiscard]] Result<void> record_unused_calls(Mind& mind, std::vector<CallRecord> records);

/// Newest first, for as long as `visit` returns true. Gives how many on the way had been erased.
/// Within a transaction.
[[nodiscard]] Result<std::int64_t> scan_model_calls(Store& store, Time since, Time until,
                                                    const std::function<bool(CallRecord)>& visit);

}  // namespace keepstone
