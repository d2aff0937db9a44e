#include "harvest/limits.h"
#include "harvest/readers/documents.h"

namespace keepstone {

Result<std::string> read_whole_text(Stream& text) {
  const std::string_view whole = TRY(text.peek(kLargestText + 1));
  if (whole.size() > kLargestText) return document_too_large();
  std::string lines;
  lines.reserve(whole.size());
  char before = '\0';
  for (const char c : whole) {
    if (c != '\n' || before != '\r') lines += c == '\r' ? '\n' : c;
    before = c;
  }
  // Editors add and remove blank lines at the end, which must not make a new version.
  lines.erase(lines.find_last_not_of(" \t\n") + 1);
  return lines;
}

Record document_of_file(const SourceFile& file, std::string text) {
  Record record = document(file.is_url() ? "" : Path(file.name).stem().string(), std::move(text));
  record.locator = file.location;
  record.is_live = true;
  if (file.modified) record.time = WrittenTime{.wall_clock = *file.modified, .offset = 0};
  return record;
}

Result<void> read_plain_text(Stream& text, Reading& reading) {
  reading.format = {"text"};
  return reading.add(document_of_file(reading.file, TRY(read_whole_text(text))), "line 1");
}

}  // namespace keepstone
