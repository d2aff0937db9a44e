#pragma once

#include "harvest/reading.h"
#include "harvest/stream.h"

namespace keepstone {

/// Chooses a reader by the file's content and runs it to the end. Fails with `not_found` when the
/// file is of no format that we read. Messages do not name the file; the caller does.
[[nodiscard]] Result<void> read_source_file(Stream& raw, Reading& reading);

}  // namespace keepstone
