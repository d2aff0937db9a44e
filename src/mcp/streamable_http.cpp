#include "mcp/streamable_http.h"

#include "base/bytes.h"
#include "base/text.h"
#include "mcp/methods.h"
#include "mcp/protocol.h"

namespace keepstone {
namespace {

/// The oldest revision had another HTTP transport.
constexpr auto kRevisions = std::span(kMcpRevisions).first(kMcpRevisions.size() - 1);

/// A name that a header cannot hold comes as `=?base64?...?=`. Any other has lost its
/// percent-encoding on the way here.
bool spells_name(std::string_view value, std::string_view name) {
  constexpr std::string_view kOpening = "=?base64?";
  constexpr std::string_view kClosing = "?=";
  if (!value.starts_with(kOpening) || !value.substr(kOpening.size()).ends_with(kClosing))
    return value == percent_decoded(name).value_or(std::string(name));
  value.remove_prefix(kOpening.size());
  value.remove_suffix(kClosing.size());
  return from_base64(value) == name;
}

/// A gateway may route or refuse by the headers alone, so they must tell the truth about the body.
/// Gives the first that does not.
std::string_view false_header(const Json& message, std::string_view revision,
                              const HeaderLookup& header) {
  const std::string_view named = revision_named_by(message);
  if (named.empty()) return {};
  if (named != revision) return "MCP-Protocol-Version";
  if (named != kStatelessRevision) return {};
  const std::string_view method = text_at(message, "method");
  if (trim(header("Mcp-Method").value_or("")) != method) return "Mcp-Method";
  if (method != "tools/call" && method != "resources/read" && method != "prompts/get") return {};
  const std::string_view name =
      text_at(value_at(message, "params"), method == "resources/read" ? "uri" : "name");
  if (!spells_name(trim(header("Mcp-Name").value_or("")), name)) return "Mcp-Name";
  return {};
}

RpcReply answer_one(const Json& message, McpClient client, const HeaderLookup& header) {
  // The handshake is what settles the revision, so its header binds nothing.
  if (text_at(message, "method") == "initialize" && revision_named_by(message).empty())
    client.revision = {};
  if (is_request(message)) {
    if (const auto name = false_header(message, client.revision, header); !name.empty()) {
      return refusal(message, RpcCode::header_mismatch,
                     fmt("The {} header is missing, or differs from the body.", name), 400);
    }
  }
  if (!client.revision.empty() && !std::ranges::contains(kRevisions, client.revision))
    return unsupported_revision(message, client.revision, client);
  return answer_message(message, client);
}

McpHttpReply to_http(const RpcReply& reply) {
  if (reply.message.is_null()) return {202, ""};
  return {reply.status, to_line(reply.message)};
}

}  // namespace

McpHttpReply answer_mcp_post(Home& home, const Caller& caller, std::string_view body,
                             const HeaderLookup& header, const std::atomic<bool>& stopping) {
  const std::string revision(trim(header("MCP-Protocol-Version").value_or("")));
  // The header came in after the revision that has batches.
  const auto parsed = parse_messages(body, revision.empty() ? kBatchRevision : revision);
  if (!parsed) return to_http(parsed.error());
  const McpClient client{home, kRevisions, [&] { return Result<Caller>(caller); }, stopping,
                         revision};
  if (!parsed->is_array()) return to_http(answer_one(*parsed, client, header));
  RpcReply all;
  for (const Json& message : *parsed) {
    RpcReply reply = answer_one(message, client, header);
    if (!reply.message.is_null()) all.message.push_back(std::move(reply.message));
  }
  return to_http(all);
}

}  // namespace keepstone
