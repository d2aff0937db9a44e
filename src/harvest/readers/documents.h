#pragma once

#include <string>
#include <string_view>

#include "harvest/reading.h"
#include "harvest/stream.h"

// Formats in which one file is one document. Each reader has its own file.

namespace keepstone {

/// All of a text, with LF line ends. Fails if it is longer than a document may be.
[[nodiscard]] Result<std::string> read_whole_text(Stream& text);

/// The file as a document that changes with it: named after it, and dated by its last change.
[[nodiscard]] Record document_of_file(const SourceFile& file, std::string text);

[[nodiscard]] Result<void> read_plain_text(Stream& text, Reading& reading);
[[nodiscard]] Result<void> read_markdown(Stream& text, Reading& reading);
[[nodiscard]] Result<void> read_web_page(Stream& text, Reading& reading);
/// Runs Poppler's `pdftotext` as a separate program. Pages end with a form feed.
[[nodiscard]] Result<void> read_pdf(Stream& raw, Reading& reading);

}  // namespace keepstone
