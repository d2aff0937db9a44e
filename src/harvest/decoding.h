#pragma once

#include <string>
#include <string_view>

#include "harvest/reading.h"
#include "harvest/stream.h"

namespace keepstone {

/// Whether a file that starts this way is text in any encoding that `decode` knows.
[[nodiscard]] bool looks_like_text(std::string_view start);

[[nodiscard]] Result<void> check_encoding(const std::string& name);

/// `raw` as valid UTF-8 with no byte order mark. It honours a mark, then the reading's option, and
/// knows UTF-16 without a mark. Otherwise bytes that are not UTF-8 are read as Windows-1252, with
/// a warning; where that would be nonsense, reading fails and asks for --encoding.
/// Both arguments must outlive the result.
[[nodiscard]] Result<ByteSource> decode(Stream& raw, Reading& reading);

}  // namespace keepstone
