#include "vault/chain/ethereum.h"

#include <openssl/evp.h>
#include <secp256k1_recovery.h>

#include <memory>

#include "base/effects.h"
#include "base/result.h"

namespace keepstone {
namespace {

constexpr std::size_t kRlpString = 0x80;
constexpr std::size_t kRlpList = 0xC0;
constexpr std::size_t kRlpLongestShort = 55;

/// With no leading zeros, so that zero is empty.
std::string big_endian(std::uint64_t number) {
  std::string bytes;
  for (; number > 0; number >>= 8) bytes.insert(bytes.begin(), static_cast<char>(number));
  return bytes;
}

std::string rlp_framed(std::size_t base, std::string_view payload) {
  const bool is_short = payload.size() <= kRlpLongestShort;
  const std::string length = is_short ? "" : big_endian(payload.size());
  const std::size_t first = base + (is_short ? payload.size() : kRlpLongestShort + length.size());
  return static_cast<char>(first) + length + std::string(payload);
}

std::string rlp_bytes(std::string_view bytes) {
  const bool is_itself = bytes.size() == 1 && octets_of(bytes).front() < kRlpString;
  return is_itself ? std::string(bytes) : rlp_framed(kRlpString, bytes);
}

std::string rlp_number(std::int64_t number) {
  return rlp_bytes(big_endian(static_cast<std::uint64_t>(number)));
}

std::string rlp_number(std::string_view digits) {
  return rlp_bytes(digits.substr(std::min(digits.find_first_not_of('\0'), digits.size())));
}

using Curve = std::unique_ptr<secp256k1_context, void (*)(secp256k1_context*)>;

/// The blinding guards against side channels, and changes no result.
Curve blinded_curve() {
  Curve curve(secp256k1_context_create(SECP256K1_CONTEXT_NONE), secp256k1_context_destroy);
  invariant(secp256k1_context_randomize(curve.get(), Effects::real().random<32>().data()) == 1);
  return curve;
}

}  // namespace

Hash keccak(std::string_view bytes) {
  Hash hash{};
  invariant(EVP_Q_digest(nullptr, "KECCAK-256", nullptr, bytes.data(), bytes.size(), hash.data(),
                         nullptr) == 1);
  return hash;
}

std::string to_0x(std::string_view bytes) { return "0x" + to_hex(bytes); }

std::optional<std::string> from_0x(std::string_view text) {
  return text.starts_with("0x") ? from_hex(text.substr(2)) : std::nullopt;
}

ChainAccount::ChainAccount(const Secret& key) : key_(key) {
  const Curve curve = blinded_curve();
  secp256k1_pubkey point;
  invariant(secp256k1_ec_pubkey_create(curve.get(), &point, key_.data()) == 1);
  Bytes<65> bytes{};
  std::size_t length = bytes.size();
  secp256k1_ec_pubkey_serialize(curve.get(), bytes.data(), &length, &point,
                                SECP256K1_EC_UNCOMPRESSED);
  const Hash hash = keccak(bytes_of(bytes).substr(1));
  std::ranges::copy(std::span(hash).last<sizeof(ChainAddress)>(), address_.begin());
}

ChainAccount ChainAccount::of_mind(const Secret& secret) {
  return ChainAccount(hmac(secret, {"chain account"}));
}

std::string ChainAccount::sign(const ChainTransaction& transaction) const {
  const std::string fields = rlp_number(transaction.nonce) + rlp_number(transaction.gas_price) +
                             rlp_number(transaction.gas) +
                             rlp_bytes(transaction.to ? bytes_of(*transaction.to) : "") +
                             rlp_number(transaction.value) + rlp_bytes(transaction.data);
  const Hash digest = keccak(rlp_framed(
      kRlpList, fields + rlp_number(transaction.chain_id) + rlp_bytes("") + rlp_bytes("")));

  // The library's nonce is that of RFC 6979, and its s is the lower one, as EIP-2 requires.
  const Curve curve = blinded_curve();
  secp256k1_ecdsa_recoverable_signature signature;
  invariant(secp256k1_ecdsa_sign_recoverable(curve.get(), &signature, digest.data(), key_.data(),
                                             nullptr, nullptr) == 1);
  Bytes<64> r_and_s{};
  int parity = 0;
  secp256k1_ecdsa_recoverable_signature_serialize_compact(curve.get(), r_and_s.data(), &parity,
                                                          &signature);
  return rlp_framed(kRlpList, fields + rlp_number((transaction.chain_id * 2) + 35 + parity) +
                                  rlp_number(bytes_of(r_and_s).substr(0, 32)) +
                                  rlp_number(bytes_of(r_and_s).substr(32)));
}

}  // namespace keepstone
