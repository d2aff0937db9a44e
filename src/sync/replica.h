#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "memory/mind.h"
#include "sync/receiving.h"
#include "sync/sending.h"

namespace keepstone {

/// What one side of a sync can be asked. The values are sent.
enum class SyncStep : std::uint8_t { outlook, compare, give, take, wanted, lend, fill, settle };

/// One side of a sync, here or across a network.
using SyncSide = std::function<Result<std::string>(SyncStep, std::string_view request)>;

/// The device on the other side, which has proved that it has its key.
struct Counterpart {
  PublicKey key{};
  /// It knew a pairing code, so it counts even before the log names it.
  bool is_introduced = false;
  /// The key that its home had before, on its own word. It only makes a refusal clearer.
  std::optional<PublicKey> former_key;
};

/// Fails with `unauthenticated` if it is not paired, and `forbidden` if it is revoked.
[[nodiscard]] Result<Device> recognise(const Roster& roster, const Counterpart& other);

/// A mind's side of a sync. It keeps nothing between steps but its counts, so a sync may be cut
/// anywhere. Each step checks again that the other side is paired.
struct Replica {
  PublicKey own{};
  Counterpart other;
  std::size_t batch_bytes = kUsualBatchBytes;
  Arrivals arrivals;

  [[nodiscard]] Result<std::string> answer(Mind& mind, SyncStep step, std::string_view request,
                                           Task& task);
};

/// Whether the two hold everything, and so may see whatever the other is editing.
[[nodiscard]] Result<bool> are_both_whole(Mind& mind, const Replica& replica);

struct Exchanged {
  /// Events that were new to the other side, and to this one.
  std::int64_t sent = 0;
  std::int64_t received = 0;
  /// Where the other side ended.
  Outlook theirs;
};

/// Brings two replicas level. `near` receives first, so that it learns of erasures before it sends.
[[nodiscard]] Result<Exchanged> exchange_events(const SyncSide& near, const SyncSide& far,
                                                Task& task);

}  // namespace keepstone
