#pragma once

#include "cli/command_line.h"
#include "cli/terminal.h"

namespace keepstone {

/// Whether the command is a conversation, or one turn that a person watches.
[[nodiscard]] bool is_live_chat(const CommandLine& line);

/// Runs it. False if a turn failed where nobody was there to see it, and was reported.
[[nodiscard]] Result<bool> run_live_chat(const CommandLine& line, Home& home, const Terminal& out,
                                         const Terminal& err);

}  // namespace keepstone
