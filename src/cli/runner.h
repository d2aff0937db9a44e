#pragma once

#include <atomic>

#include "cli/command_line.h"

namespace keepstone {

/// Does what the command line says and returns the exit status: 0 done, 1 failed, 2 wrong usage.
[[nodiscard]] int run_command(const CommandLine& line, const std::atomic<bool>& interrupted);

}  // namespace keepstone
