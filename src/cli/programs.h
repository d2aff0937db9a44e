#pragma once

#include <atomic>
#include <span>

#include "cli/command_line.h"
#include "cli/terminal.h"

// The commands that are transports, or that describe the program. They have no handler.

namespace keepstone {

[[nodiscard]] std::span<const Operation> programs();

/// For `completions` and `man`, which need no home. Nothing for any other command.
[[nodiscard]] Result<std::optional<std::string>> text_to_print(const CommandLine& line);

/// `mcp` and `serve`.
[[nodiscard]] Result<void> run_server(const CommandLine& line, Home& home, const Terminal& out,
                                      const Terminal& err, const std::atomic<bool>& interrupted);

/// Prints what the agent expects, whatever goes wrong, and gives up rather than hold a prompt.
void run_hook_command(const CommandLine& line, const Terminal& out,
                      const std::atomic<bool>& interrupted);

}  // namespace keepstone
