#include <algorithm>
#include <ranges>

#include "base/process.h"
#include "harvest/limits.h"
#include "harvest/readers/documents.h"

namespace keepstone {
namespace {

constexpr int kMostSeconds = 300;

/// The copy that `./dev install` puts beside the program, the toolchain's, or the user's own.
Path pdftotext() {
  for (const Path& path : {program_path().parent_path() / "../lib/keepstone/bin/pdftotext",
                           Path(KEEPSTONE_PDFTOTEXT)}) {
    if (size_on_disk(path) > 0) return path;
  }
  return "pdftotext";
}

/// Some Chinese, Japanese and Korean fonts need Poppler's data files, and their text is dropped
/// without them.
bool lacks_language_data(const Finished& done) {
  return done.errors.contains("Missing language pack");
}

Result<Finished> extract_pdf_text(const File& pdf) {
  const auto run = [&](const Path& program) {
    return run_program({program.string(), "-enc", "UTF-8", "-eol", "unix", "-", "-"}, pdf,
                       kLargestText, kMostSeconds);
  };
  Result<Finished> ours = run(pdftotext());
  if (!ours || !lacks_language_data(*ours)) return ours;
  // The toolchain's build cannot find those files, and the system's can.
  Result<Finished> theirs = run("pdftotext");
  if (theirs && theirs->status == 0) return theirs;
  return ours;
}

/// Search would miss a word that holds a ligature, or that was split after one.
std::string without_ligatures(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t c = next_character(text, at);
    const std::string_view bytes = ByteRange{start, at}.of(text);
    plain += c >= U'ﬀ' && c <= U'ﬆ' ? fold_case(bytes) : std::string(bytes);
    // Next to no word ends in fi or fl.
    const bool is_split = c >= U'ﬁ' && c <= U'ﬄ' && at + 1 < text.size() && text[at] == ' ' &&
                          text[at + 1] >= 'a' && text[at + 1] <= 'z';
    if (is_split) ++at;
  }
  return plain;
}

}  // namespace

Result<void> read_pdf(Stream& raw, Reading& reading) {
  reading.format = {"pdf"};
  const File pdf = TRY(File::temporary());
  TRY(raw.copy_to(pdf));
  Result<Finished> run = extract_pdf_text(pdf);
  if (!run && run.error().code == Errc::not_found) {
    return fail(Errc::io,
                "reading a PDF needs the program pdftotext. Install Poppler, which has it.");
  }
  if (!run && run.error().code == Errc::too_large) return document_too_large();
  const Finished done = TRY(std::move(run));
  if (done.errors.contains("password")) {
    return fail(Errc::invalid_input,
                "it needs a password. Save a copy without one, and import that.");
  }
  if (done.status != 0)
    return fail(Errc::invalid_input, "the PDF is damaged. Save or download it again.");
  if (lacks_language_data(done)) {
    constexpr std::string_view kAdvice =
        "its Chinese, Japanese or Korean text cannot be read; install your system's Poppler and "
        "poppler-data, and import it again";
    if (trim(done.output).empty()) return fail(Errc::invalid_input, "{}.", kAdvice);
    reading.warn("its fonts", kAdvice);
  }
  if (trim(done.output).empty()) {
    return fail(Errc::invalid_input,
                "it has no text layer, like a scan. Run it through OCR first.");
  }

  std::string text = without_ligatures(well_formed(done.output));
  if (text.ends_with('\f')) text.pop_back();
  int number = 0;
  for (const auto page : std::views::split(text, '\f')) {
    const std::string place = fmt("page {}", ++number);
    if (trim(std::string_view(page)).empty())
      reading.warn(place, "it has no text; if it is a scan, run it through OCR");
  }
  return reading.add(document_of_file(reading.file, std::move(text)), "page 1");
}

}  // namespace keepstone
