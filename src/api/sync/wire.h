#pragma once

#include <string>
#include <string_view>

#include "memory/mind.h"
#include "sync/channel.h"
#include "sync/replica.h"

// The frames that a device posts to another's server, and the replies. See docs/sync.md.

namespace keepstone {

inline constexpr std::string_view kSyncPath = "/sync";
inline constexpr std::uint64_t kSyncVersion = 1;
/// A longer request goes in parts, and may then have this much in all.
inline constexpr std::size_t kLongestSyncFrame = std::size_t{8} << 20;
inline constexpr std::size_t kLongestSyncMessage = std::size_t{2} << 30;

/// The first two greet, and name a mind's id or a code's slot. The third names a line.
enum class FrameKind : std::uint8_t { sync, pair, sealed };

/// What a sealed frame asks, if not a `SyncStep`. The values are sent.
enum class LineStep : std::uint8_t { identify = 64, introduce, admit, part, rooms, hang_up };

/// Gives the bytes, or the error with its code.
[[nodiscard]] std::string encode_outcome(const Result<std::string>& outcome);
[[nodiscard]] Result<std::string> decode_outcome(std::string_view bytes);

/// This device's key and its proof on this channel, with the key that its home had before.
[[nodiscard]] Result<std::string> identify(Mind& mind, const SigningKey& key,
                                           const Channel& channel);
/// Fails with `unauthenticated` unless the proof holds.
[[nodiscard]] Result<Counterpart> read_identity(ByteReader& in, const Channel& channel);

}  // namespace keepstone
