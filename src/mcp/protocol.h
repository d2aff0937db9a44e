#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "api/operation.h"

namespace keepstone {

/// Newest first. All but the first open with a handshake.
inline constexpr std::array<std::string_view, 5> kMcpRevisions = {
    "2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
inline constexpr std::string_view kStatelessRevision = kMcpRevisions.front();
/// The only one that has batches.
inline constexpr std::string_view kBatchRevision = "2025-03-26";

enum class RpcCode : int {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  resource_not_found = -32002,
  header_mismatch = -32020,
  unsupported_revision = -32022,
};

struct RpcReply {
  /// Null when the message wants no reply.
  Json message;
  /// What HTTP would say.
  int status = 200;
};

/// Whom a message is from.
struct McpClient {
  Home& home;
  /// Those that its transport can speak.
  std::span<const std::string_view> revisions;
  /// Called for each message that `needs_memory`, and for no other.
  std::function<Result<Caller>()> identify;
  const std::atomic<bool>& cancel;
  /// What its transport says that it speaks, if anything.
  std::string_view revision;
};

/// Whether it is well formed and wants a reply.
[[nodiscard]] bool is_request(const Json& message);
/// The revision in a request's `_meta`. Empty if there is none.
[[nodiscard]] std::string_view revision_named_by(const Json& message);
/// Whether answering may open a mind or a model, and so take long.
[[nodiscard]] bool needs_memory(const Json& message);

/// Answers one JSON-RPC message, of any revision. It keeps no state.
[[nodiscard]] RpcReply answer_message(const Json& message, const McpClient& client);

/// An error for `message`, with its id if it has one.
[[nodiscard]] RpcReply refusal(const Json& message, RpcCode code, std::string_view why, int status);
[[nodiscard]] RpcReply unsupported_revision(const Json& message, std::string_view wanted,
                                            const McpClient& client);

/// One message, or else a batch that `revision` allows. Otherwise the reply to send.
[[nodiscard]] std::expected<Json, RpcReply> parse_messages(std::string_view text,
                                                           std::string_view revision);

}  // namespace keepstone
