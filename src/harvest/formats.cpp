#include "harvest/formats.h"

#include "base/text.h"
#include "harvest/decoding.h"
#include "harvest/html.h"
#include "harvest/json_formats.h"
#include "harvest/json_records.h"
#include "harvest/readers/documents.h"
#include "harvest/readers/gemini.h"
#include "harvest/readers/hermes.h"
#include "harvest/readers/universal.h"
#include "harvest/readers/universal_csv.h"

namespace keepstone {
namespace {

constexpr std::size_t kSample = 32'000;
/// Google's pages start with a long style sheet.
constexpr std::size_t kPageSample = 1'000'000;

std::unexpected<Error> unknown_format() {
  return fail(Errc::not_found,
              "it is not of a format that Keepstone reads. `keepstone help import` lists them.");
}

/// The file's extension settles what its content leaves open, since any text is valid Markdown.
class Name {
 public:
  explicit Name(const SourceFile& file) {
    Path path = fold_case(file.is_url() ? file.name.substr(0, file.name.find('?')) : file.name);
    if (std::string_view(" .gz .zst .xz .bz2 ").contains(fmt(" {} ", path.extension().string())))
      path.replace_extension();
    extension_ = path.extension().string();
  }

  /// `choices` has a space on each side of each.
  [[nodiscard]] bool is(std::string_view choices) const {
    return choices.contains(" " + extension_ + " ");
  }
  [[nodiscard]] bool is_bare() const { return extension_.empty(); }

 private:
  std::string extension_;
};

Result<void> read_page(Stream& text, Reading& reading) {
  if (Path(reading.file.name).filename().string().starts_with("gemini_")) {
    const std::string_view name = reading.file.name;
    if (name.ends_with("gems_data.html") || name.ends_with("scheduled_actions_data.html")) {
      reading.format = kGemini;
      return no_gemini_chats();
    }
  }
  return looks_like_google_activity(TRY(text.peek(kPageSample))) ? read_gemini_html(text, reading)
                                                                 : read_web_page(text, reading);
}

Result<void> read_text(const Name& name, Stream& text, Reading& reading) {
  const SourceFile& file = reading.file;
  const std::string_view start = TRY(text.peek(kSample)).substr(0, kSample);
  if (trim(start).empty() && start.size() < kSample)
    return fail(Errc::not_found, "it is empty. Export or save it again.");
  if (looks_like_hermes_memory(file, start)) return read_hermes_memory(text, reading);
  if (file.media_type.contains("html")) return read_page(text, reading);
  if (name.is(" .md .markdown .mdx ")) return read_markdown(text, reading);
  if (looks_like_json(start) || name.is(" .json .jsonl .ndjson ")) return read_json(text, reading);
  if (looks_like_html(start) || name.is(" .html .htm .xhtml ")) return read_page(text, reading);

  const std::optional<CsvLayout> table = find_csv_layout(start);
  if (name.is(" .csv .tsv "))
    return table ? read_csv(text, *table, reading) : no_text_field(first_csv_row(start));
  if (table && table->known_columns > 1 && (table->rows_above_header == 0 || !name.is(" .txt "))) {
    return read_csv(text, *table, reading);
  }
  // A folder's source code and settings are text too, but not what its owner means by notes.
  if (!file.was_named && !name.is_bare() && !name.is(" .txt .text .rst .org .adoc "))
    return unknown_format();
  const bool is_markdown =
      start.starts_with("---\n") || start.starts_with("---\r\n") || start.starts_with("# ");
  return is_markdown ? read_markdown(text, reading) : read_plain_text(text, reading);
}

/// A page's own word on its encoding counts only where its bytes are not UTF-8: an editor that
/// saves it again does not change that word.
Result<void> heed_declared_charset(Stream& raw, Reading& reading) {
  std::string_view start = TRY(raw.peek(kSample));
  std::string declared = declared_charset(reading.file.media_type);
  if (declared.empty() && looks_like_html(start)) declared = declared_charset(start);
  if (declared.empty() || declared.starts_with("utf") || !reading.options.encoding.empty())
    return {};
  start = TRY(raw.peek(kPageSample));
  const bool is_unicode =
      is_utf8(start.substr(0, character_start(start, start.size() - 1))) && !is_ascii(start);
  if (!is_unicode && check_encoding(declared)) reading.options.encoding = declared;
  return {};
}

Result<void> read_by_content(Stream& raw, Reading& reading) {
  const Name name(reading.file);
  const std::string_view start = TRY(raw.peek(kSample));
  if (start.starts_with("%PDF-") || (name.is(" .pdf ") && start.substr(0, 1024).contains("%PDF-")))
    return read_pdf(raw, reading);
  if (start.starts_with("SQLite format 3") && (reading.file.was_named || name.is(" .db ")))
    return read_hermes_state(raw, reading);
  if (name.is(" .xlsx .xls .ods "))
    return fail(Errc::not_found, "it is a spreadsheet. Save it as CSV, and import that.");
  if (name.is(" .docx .doc .odt .pptx .epub .rtf "))
    return fail(Errc::not_found, "it is an office file. Save it as PDF or text, and import that.");
  if (!looks_like_text(start)) return unknown_format();
  TRY(heed_declared_charset(raw, reading));
  Stream text(TRY(decode(raw, reading)));
  return read_text(name, text, reading);
}

}  // namespace

Result<void> read_source_file(Stream& raw, Reading& reading) {
  TRY(read_by_content(raw, reading));
  return reading.finish();
}

}  // namespace keepstone
