#include "harvest/formats.h"

#include "base/text.h"
#include "harvest/decoding.h"
#include "harvest/json_formats.h"
#include "harvest/json_records.h"
#include "harvest/readers/universal.h"
#include "harvest/readers/universal_csv.h"

namespace keepstone {
namespace {

constexpr std::size_t kSample = 32'000;

std::unexpected<Error> unknown_format() {
  return fail(Errc::not_found,
              "it is not of a format that Keepstone reads. `keepstone help import` lists them.");
}

Result<void> read_text(const SourceFile& file, Stream& text, Reading& reading) {
  const std::string_view start = TRY(text.peek(kSample)).substr(0, kSample);
  if (trim(start).empty() && start.size() < kSample) {
    return fail(Errc::not_found, "it is empty. Export or save it again.");
  }
  const std::string extension = fold_case(Path(file.name).extension().string());
  if (looks_like_json(start) || extension.starts_with(".json") || extension == ".ndjson") {
    return read_json(text, reading);
  }
  const bool is_named_csv = extension == ".csv" || extension == ".tsv";
  if (const auto layout = find_csv_layout(start);
      layout && (is_named_csv || layout->known_columns > 1)) {
    return read_csv(text, *layout, reading);
  }
  return is_named_csv ? no_text_field(first_csv_row(start)) : unknown_format();
}

}  // namespace

Result<void> read_source_file(const SourceFile& file, Stream& raw, Reading& reading) {
  if (!looks_like_text(TRY(raw.peek(kSample)))) return unknown_format();
  Stream text(TRY(decode(raw, reading)));
  TRY(read_text(file, text, reading));
  return reading.finish();
}

}  // namespace keepstone
