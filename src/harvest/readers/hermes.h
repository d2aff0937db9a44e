#pragma once

#include <string_view>

#include "harvest/reading.h"
#include "harvest/stream.h"

namespace keepstone {

/// MEMORY.md or USER.md: by its separators, or by its name inside a `memories` folder.
[[nodiscard]] bool looks_like_hermes_memory(const SourceFile& file, std::string_view start);
[[nodiscard]] Result<void> read_hermes_memory(Stream& text, Reading& reading);

/// Reads a private copy of a SQLite file, with its WAL. Fails with `not_found` unless it is
/// Hermes's.
[[nodiscard]] Result<void> read_hermes_state(Stream& raw, Reading& reading);

}  // namespace keepstone
