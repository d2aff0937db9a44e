#include <algorithm>

#include "base/regex.h"
#include "harvest/readers/documents.h"
#include "harvest/readers/hermes.h"

namespace keepstone {
namespace {

const Regex& separator() {
  static const Regex kLine(R"((?mR)^[ \t]*§[ \t]*$)");
  return kLine;
}

}  // namespace

bool looks_like_hermes_memory(const SourceFile& file, std::string_view start) {
  const Path path = file.location;
  const bool has_its_name = path.filename() == "MEMORY.md" || path.filename() == "USER.md";
  return (has_its_name && path.parent_path().filename() == "memories") ||
         ((has_its_name || file.was_named) && separator().find(start));
}

Result<void> read_hermes_memory(Stream& text, Reading& reading) {
  static const Regex kHeading(R"((?m)^()#{1,6} )");
  reading.format = {"hermes", true};
  const std::string content = TRY(read_whole_text(text));
  std::vector<ByteRange> cuts = separator().find_all(content);
  if (cuts.empty()) cuts = kHeading.find_all(content);
  cuts.push_back({content.size(), content.size()});

  std::size_t at = 0;
  std::int64_t line = 1;
  const char* counted_to = content.data();
  for (const ByteRange& cut : cuts) {
    const std::string_view entry = trim(ByteRange{at, cut.begin}.of(content));
    at = cut.end;
    const char* const start = std::to_address(entry.begin());
    line += std::count(std::exchange(counted_to, start), start, '\n');
    Record record = document(Path(reading.file.name).filename().string(), std::string(entry));
    record.details[std::string(field::kFirstLine)] = std::to_string(line);
    record.is_inferred = true;
    TRY(reading.add(std::move(record), fmt("line {}", line)));
  }
  return {};
}

}  // namespace keepstone
