#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/network.h"
#include "vault/chain/ethereum.h"

namespace keepstone {

struct MinedTransaction {
  Hash hash{};
  std::int64_t block = 0;
  /// Of a deployment.
  std::optional<ChainAddress> contract;
};

/// An EVM node, over JSON-RPC. Every fault of its is `unreachable`, and names its host and port but
/// not the rest of its address, which may hold a password.
class ChainNode {
 public:
  ChainNode(std::string url, Network network, const Task& task)
      : url_(std::move(url)), network_(std::move(network)), task_(&task) {}

  [[nodiscard]] Result<std::int64_t> chain_id() const;
  /// Empty where there is no contract.
  [[nodiscard]] Result<std::string> code_at(const ChainAddress& address) const;
  /// Runs a function that changes nothing.
  [[nodiscard]] Result<std::string> view(const ChainAddress& contract, std::string_view data) const;

  /// Waits until none of the account's transactions is pending, as one may be after a crash.
  [[nodiscard]] Result<void> await_idle(const ChainAccount& account) const;

  /// Signs, sends, and waits for a block. After a failure the transaction may still be mined.
  [[nodiscard]] Result<MinedTransaction> transact(const ChainAccount& account,
                                                  std::int64_t chain_id,
                                                  const std::optional<ChainAddress>& to,
                                                  std::string data) const;

  /// "The node at HOST:PORT", then `what`.
  [[nodiscard]] std::unexpected<Error> fault(std::string_view what) const;

 private:
  [[nodiscard]] Result<Json> ask(std::string_view method, const Json& parameters) const;
  [[nodiscard]] Result<std::int64_t> ask_number(std::string_view method,
                                                const Json& parameters) const;
  [[nodiscard]] Result<std::string> ask_bytes(std::string_view method,
                                              const Json& parameters) const;
  [[nodiscard]] Result<void> await(const std::function<Result<bool>()>& is_done) const;

  std::string url_;
  Network network_;
  const Task* task_;
};

}  // namespace keepstone
