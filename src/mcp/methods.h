#pragma once

#include <optional>

#include "mcp/protocol.h"

namespace keepstone {

/// What `tools/list` gives. Every prompt of every agent pays for it, so it is kept short.
[[nodiscard]] Json list_tools();

/// The result of `tools/call`, in which a failure is `isError`. Nothing if there is no such tool.
[[nodiscard]] std::optional<Json> call_tool(std::string_view name, const Json& arguments,
                                            const McpClient& client);

[[nodiscard]] Json list_resource_templates();
[[nodiscard]] Result<Json> list_resources(const McpClient& client);
/// Fails with `not_found` unless it names a wiki page that the client may read.
[[nodiscard]] Result<Json> read_resource(std::string_view uri, const McpClient& client);

/// Nothing if a percent sign lacks its two digits.
[[nodiscard]] std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace keepstone
