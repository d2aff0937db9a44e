#pragma once

#include <optional>
#include <string>
#include <vector>

#include "setup/settings_text.h"

namespace keepstone {

/// Keepstone as an MCP server in an agent's settings.
struct ServerEntry {
  std::optional<std::string> type;
  std::string command;
  std::vector<std::string> arguments;
  std::optional<std::string> models;
};

/// Adds the entry at `where`, or brings it up to date and keeps what the person has added to it.
/// Both functions read their result back, and fail if anything else would have changed.
[[nodiscard]] Result<std::string> with_server(const SettingsFormat& format, const std::string& text,
                                              const KeyPath& where, const ServerEntry& entry);
[[nodiscard]] Result<std::string> without_server(const SettingsFormat& format,
                                                 const std::string& text, const KeyPath& where);

}  // namespace keepstone
