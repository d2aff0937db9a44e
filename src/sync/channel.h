#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/effects.h"
#include "base/result.h"

// An encrypted line between two devices, with keys that last for one sync. docs/sync.md has the
// handshake.

struct KsPake;

namespace keepstone {

enum class ChannelEnd : std::uint8_t { dialler, listener };

/// Messages are numbered, so one that is dropped, repeated or out of order does not open.
class Channel {
 public:
  [[nodiscard]] std::string seal(std::string_view plain);
  /// Nothing if the other end did not seal it, as with a wrong pairing code.
  [[nodiscard]] std::optional<std::string> open(std::string_view sealed);

  /// A device's signature over this very handshake, as this end of it.
  [[nodiscard]] Signature prove(const SigningKey& key) const;
  [[nodiscard]] bool is_proof_of(const PublicKey& key, const Signature& proof) const;

 private:
  friend class Handshake;
  Channel() = default;

  ChannelEnd end_ = ChannelEnd::dialler;
  Hash transcript_{};
  Secret sending_key_{};
  Secret receiving_key_{};
  std::uint64_t sent_ = 0;
  std::uint64_t received_ = 0;
};

/// X25519, and with a code also SPAKE2, which allows whoever lacks the code one guess a handshake.
class Handshake {
 public:
  /// Both ends must give the same `purpose`, and the same `code` or none.
  Handshake(ChannelEnd end, std::string_view purpose, std::string_view code,
            const Effects& effects);

  [[nodiscard]] const std::string& greeting() const { return greeting_; }
  /// Nothing if that is no greeting.
  [[nodiscard]] std::optional<Channel> finish(std::string_view their_greeting) &&;

 private:
  ChannelEnd end_;
  std::string purpose_;
  PublicKey public_key_{};
  Secret private_key_{};
  std::shared_ptr<KsPake> pake_;
  std::string greeting_;
};

}  // namespace keepstone
