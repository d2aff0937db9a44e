#pragma once

#include <string>

#include "cli/command_line.h"
#include "cli/terminal.h"

namespace keepstone {

/// `chat --voice`. It approves no command, since anybody in the room can speak. False if a turn
/// failed, and was reported.
[[nodiscard]] Result<bool> run_voice_chat(const CommandLine& line, Home& home, const Terminal& out,
                                          const Terminal& err);

/// A reply of `voice`.
[[nodiscard]] std::string render_voice(const Json& reply, const Terminal& out);

}  // namespace keepstone
