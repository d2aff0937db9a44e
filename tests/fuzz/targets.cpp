#include "fuzz/targets.h"

#include <array>

#include "base/periods.h"
#include "consolidate/extraction.h"
#include "facts/annotate.h"
#include "facts/relation.h"
#include "gate/objections.h"
#include "gate/premises.h"
#include "harvest/formats.h"
#include "harvest/readers/gemini.h"
#include "index/terms.h"
#include "log/checkpoint.h"
#include "memory/door.h"
#include "memory/location.h"
#include "sync/batch.h"
#include "wiki/markup.h"

namespace keepstone {
namespace {

/// Whatever a reader gives is text that can be stored and printed.
void read_as(const std::string& name, std::string_view bytes) {
  // That would be fuzzing Poppler or SQLite.
  if (bytes.starts_with("%PDF-") || bytes.starts_with("SQLite")) return;
  Reading reading(
      {.name = name, .location = "/" + name, .was_named = true}, {.keep_attachments = true},
      [](const Reading&, const Record& record) {
        invariant(!trim(record.text).empty() && !record.text.contains('\0'));
        invariant(is_utf8(record.text) && is_utf8(record.title) && is_utf8(record.speaker));
        return Result<void>();
      });
  Stream raw(source_of(bytes));
  const Result<void> read = read_source_file(raw, reading);
  invariant(read || !read.error().message.empty());
}

void scan_and_index(std::string_view bytes) {
  read_as("memories/MEMORY.md", bytes);
  std::string text = well_formed(bytes);
  mask_secrets(text);
  invariant(is_utf8(text) && (!text.empty() || !tries_to_hijack(text)));
  std::size_t covered = 0;
  Analyzer analyzer{Tagger(Secret{})};
  for (const ByteRange passage : passages_in(Kind::document, text)) {
    invariant(passage.begin == std::exchange(covered, passage.end) && is_utf8(passage.of(text)));
    for (const Token& token : analyzer.tokens(passage.of(text)))
      invariant(token.range.end <= passage.end - passage.begin);
  }
  invariant(covered == text.size());
}

void read_dates(std::string_view bytes) {
  const std::string text = well_formed(bytes);
  if (const auto span = parse_time_span(text, 20'000 * kDay)) invariant(span->first <= span->last);
  if (const auto time = parse_activity_date(text)) invariant(format_time(*time).ends_with('Z'));
  for (const Period& period : periods_in(text, 20'000))
    invariant(period.first <= period.last && period.words.end <= text.size());
}

void read_event(std::string_view bytes) {
  if (const auto envelope = decode_envelope(bytes)) invariant(encode(*envelope) == bytes);
  if (const auto body = decode_body(bytes)) invariant(encode(*body) == bytes);
  if (const auto batch = decode_batch(bytes)) invariant(encode(*batch) == bytes);
  if (const auto outlook = decode_outlook(bytes)) invariant(encode(*outlook) == bytes);
  invariant(!open_checkpoint(bytes, Id{}, PublicKey{}));
}

void object_to(const Claim& claim, std::string_view source) {
  const std::vector<Line> lines = source_lines(read_dialogue(source));
  const Evidence evidence = gather_evidence(claim, lines);
  if (evidence.claim.terms.empty()) return;
  const Matches matches = match_terms(evidence);
  for (const Premise& premise : premises_for(evidence, matches)) invariant(is_utf8(premise.text));
  for (const auto check : {object_to_details, object_to_sense, object_to_arrangement}) {
    if (const auto found = check(evidence, matches))
      invariant(found->verdict != Verdict::supported);
  }
}

/// The first line is a claim, and the rest is its source, or an earlier fact.
void read_english(std::string_view bytes) {
  const std::string text = well_formed(bytes.substr(0, 1000));
  const std::size_t end = std::min(text.find('\n'), text.size());
  const Claim claim{text.substr(0, end)};
  const std::string source(trim(text.substr(end)));
  object_to(claim, source);
  std::ignore = likely_importance(claim, annotate(claim));
  std::ignore = relate({source}, claim, .9F);
  for (const Proposal& quote : propose_quotes({"", source}).claims)
    invariant(is_utf8(quote.claim.text) && quote.cited.end <= source.size());
}

void mark_up(std::string_view bytes) {
  const std::string text = well_formed(bytes);
  const std::string line = one_line(text);
  const std::string escaped = escape_markdown(line);
  invariant(links_in(escaped).empty() && unescape_markdown(escaped) == line);
  const std::string name = safe_page_name(text);
  invariant(!name.empty() && is_utf8(name) && !name.contains('/') && !name.starts_with('.'));
  invariant(std::ranges::all_of(links_in(text), is_utf8) && is_utf8(unescape_markdown(line)));
}

constexpr auto kTargets = std::to_array<FuzzTarget>({
    {"json", [](std::string_view bytes) { read_as("file.json", bytes); }},
    {"csv", [](std::string_view bytes) { read_as("file.csv", bytes); }},
    {"html", [](std::string_view bytes) { read_as("file.html", bytes); }},
    {"markdown", [](std::string_view bytes) { read_as("2026-03-04.md", bytes); }},
    {"text", scan_and_index},
    {"dates", read_dates},
    {"event", read_event},
    {"english", read_english},
    {"markup", mark_up},
});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace keepstone
