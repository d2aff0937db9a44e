#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/bytes.h"

namespace keepstone {

using Hash = Bytes<32>;
using Secret = Bytes<32>;
using PublicKey = Bytes<32>;
using Signature = Bytes<64>;

/// SHA-256 of up to four parts, joined with nothing between them.
[[nodiscard]] Hash sha256(std::initializer_list<std::string_view> parts);

/// HMAC-SHA-256 of the fields, each preceded by its length, so that no two lists collide.
[[nodiscard]] Hash hmac(const Secret& secret, std::initializer_list<std::string_view> fields);

/// An Ed25519 key.
class SigningKey {
 public:
  explicit SigningKey(const Secret& seed);

  [[nodiscard]] const PublicKey& public_key() const { return public_key_; }
  [[nodiscard]] Signature sign(std::string_view message) const;

 private:
  PublicKey public_key_{};
  Bytes<64> private_key_{};
};

[[nodiscard]] bool is_signed_by(const PublicKey& key, std::string_view message,
                                const Signature& signature);

/// Stands in for a word or a name in a table's key, so that views hold no text.
using Tag = std::int64_t;

/// SipHash-2-4 under a key derived from the mind's secret.
class Tagger {
 public:
  explicit Tagger(const Secret& secret);

  [[nodiscard]] Tag operator()(std::string_view text) const;

 private:
  Bytes<16> key_{};
};

}  // namespace keepstone
