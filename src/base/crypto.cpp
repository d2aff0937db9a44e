#include "base/crypto.h"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <string>

#include "base/bridge.h"
#include "base/result.h"

namespace keepstone {
namespace {}  // namespace

// Not libsodium's, which does not use the processor's SHA instructions and is five times slower.
Hash sha256(std::initializer_list<std::string_view> parts) {
  constexpr std::size_t kMostParts = 4;
  invariant(parts.size() <= kMostParts);
  std::array<KsBytes, kMostParts> pieces{};
  std::ranges::transform(parts, pieces.begin(), for_bridge);
  Hash hash{};
  ks_sha256(pieces.data(), parts.size(), hash.data());
  return hash;
}

Hash hmac(const Secret& secret, std::initializer_list<std::string_view> fields) {
  std::string message;
  for (const std::string_view field : fields) put_string(message, field);
  Hash hash{};
  invariant(ks_hmac_sha256(for_bridge(bytes_of(secret)), for_bridge(message), hash.data()));
  return hash;
}

SigningKey::SigningKey(const Secret& seed) {
  crypto_sign_seed_keypair(public_key_.data(), private_key_.data(), seed.data());
}

Signature SigningKey::sign(std::string_view message) const {
  Signature signature{};
  crypto_sign_detached(signature.data(), nullptr, octets_of(message).data(), message.size(),
                       private_key_.data());
  return signature;
}

bool is_signed_by(const PublicKey& key, std::string_view message, const Signature& signature) {
  return crypto_sign_verify_detached(signature.data(), octets_of(message).data(), message.size(),
                                     key.data()) == 0;
}

Tagger::Tagger(const Secret& secret) {
  const Hash derived = hmac(secret, {"tags"});
  std::copy_n(derived.begin(), key_.size(), key_.begin());
}

Tag Tagger::operator()(std::string_view text) const {
  static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");
  Bytes<8> hash{};
  crypto_shorthash_siphash24(hash.data(), octets_of(text).data(), text.size(), key_.data());
  return std::bit_cast<Tag>(hash);
}

}  // namespace keepstone
