#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"

// Ethereum's hashes, addresses and raw transactions.

namespace keepstone {

using ChainAddress = Bytes<20>;

/// Keccak-256, which pads otherwise than SHA3-256.
[[nodiscard]] Hash keccak(std::string_view bytes);

/// Hexadecimal after "0x".
[[nodiscard]] std::string to_0x(std::string_view bytes);
[[nodiscard]] std::optional<std::string> from_0x(std::string_view text);

struct ChainTransaction {
  std::int64_t chain_id = 0;
  std::int64_t nonce = 0;
  std::int64_t gas_price = 0;
  std::int64_t gas = 0;
  /// Absent for a deployment.
  std::optional<ChainAddress> to;
  std::int64_t value = 0;
  std::string data;
};

/// A secp256k1 key.
class ChainAccount {
 public:
  /// `key` must be valid, as a hash is in all but one case in 2^127.
  explicit ChainAccount(const Secret& key);

  /// Derived, so that every copy of a mind has it and there is no key file to lose.
  [[nodiscard]] static ChainAccount of_mind(const Secret& secret);

  [[nodiscard]] const ChainAddress& address() const { return address_; }
  [[nodiscard]] std::string name() const { return to_0x(bytes_of(address_)); }

  /// The bytes for `eth_sendRawTransaction`. By EIP-155 they are valid on that chain alone.
  [[nodiscard]] std::string sign(const ChainTransaction& transaction) const;

 private:
  Secret key_;
  ChainAddress address_{};
};

}  // namespace keepstone
