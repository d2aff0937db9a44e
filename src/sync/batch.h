#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "log/checkpoint.h"
#include "log/event_log.h"

// What replicas tell each other, and its byte form. docs/sync.md is the specification.

namespace keepstone {

/// Where a branch of a writer's log ends, or once did.
struct Head {
  PublicKey writer{};
  Checkpoint at;

  friend bool operator==(const Head&, const Head&) = default;
};

using Heads = std::vector<Head>;

/// All that one replica must know of another to tell whether they differ.
struct Outlook {
  /// In one order on every replica.
  Heads heads;
  bool is_whole = true;
  bool wants_bodies = false;
};

/// One event, as its writer stored it.
struct Entry {
  std::string envelope;
  /// The event before it in its writer's log.
  std::optional<Id> follows;
  /// Both are empty if the sender lacks the body, or the receiver may not hold it.
  std::string salt;
  std::string body;
  /// The signed note that ends at this event, if there is one.
  std::string checkpoint;
};

/// Events in an order in which each follows those that its writer had seen, and all signed.
struct Batch {
  std::vector<Entry> entries;
  /// The sender's position of the last, from which the next batch goes on.
  Position last = 0;
  /// How many more the sender has for this receiver.
  std::int64_t left = 0;
};

[[nodiscard]] std::string encode(const Heads& heads);
[[nodiscard]] std::string encode(const Outlook& outlook);
[[nodiscard]] std::string encode(const Batch& batch);

[[nodiscard]] Heads read_heads(ByteReader& in);
[[nodiscard]] Result<Outlook> decode_outlook(std::string_view bytes);
[[nodiscard]] Result<Batch> decode_batch(std::string_view bytes);

/// A number that is not negative.
[[nodiscard]] std::int64_t read_amount(ByteReader& in);
[[nodiscard]] std::string encode_amount(std::int64_t amount);
/// Fails unless `in` was read to its end without a fault.
[[nodiscard]] Result<void> check_read(const ByteReader& in);

}  // namespace keepstone
