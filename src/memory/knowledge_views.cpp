#include "memory/knowledge_views.h"

#include <bit>
#include <ranges>

#include "memory/annotation.h"
#include "memory/entities.h"

namespace keepstone {
namespace {

/// "Note" for the link "folder/Note#Heading|shown text".
std::string_view target_of(std::string_view link) {
  link = link.substr(0, link.find_first_of("#|"));
  if (link.ends_with(".md")) link.remove_suffix(3);
  return link.substr(link.rfind('/') + 1);
}

}  // namespace

std::int64_t writer_rank(const PublicKey& writer) {
  return std::bit_cast<std::int64_t>(ByteReader(bytes_of(writer)).fixed<8>());
}

std::int64_t tie_rank(const Envelope& envelope) {
  auto rank = static_cast<std::uint64_t>(writer_rank(envelope.writer)) >> 32;
  for (const std::uint8_t byte : std::span(envelope.id.bytes).last<4>()) rank = rank << 8 | byte;
  return static_cast<std::int64_t>(rank);
}

Result<void> add_names(Store& store, Position position, Kind kind, const Body& body) {
  const auto add = [&](std::string_view name, Naming naming) -> Result<void> {
    if (name.empty()) return {};
    return store.db.run("INSERT OR IGNORE INTO names VALUES (?, ?, ?)",
                        {name_tag(store, name), std::to_underlying(naming), position});
  };
  if (kind == Kind::fact) {
    for (const Mention& mention : annotation_of(body).mentions)
      TRY(add(mention.name, Naming::mention));
    return add(speaker_of(body), Naming::speaker);
  }
  if (kind != Kind::document && kind != Kind::page) return {};
  TRY(add(body.field(field::kTitle), Naming::title));
  // A link names a note's file, whatever its heading says.
  if (const std::string_view file = body.field(field::kLocator); file.ends_with(".md"))
    TRY(add(target_of(file), Naming::title));
  for (const auto alias : std::views::split(body.field(field::kAliases), '\n'))
    TRY(add(std::string_view(alias), Naming::title));
  for (const auto link : std::views::split(body.field(field::kLinks), '\n')) {
    TRY(add(std::string_view(link), Naming::link));
    TRY(add(target_of(std::string_view(link)), Naming::link));
  }
  return {};
}

Result<void> add_record(Store& store, const Event& event) {
  constexpr std::array kListed = {kEntityEvent, kRunEvent, kRejectionEvent, kSummaryEvent,
                                  kSubmissionEvent};
  const Envelope& envelope = event.envelope;
  if (!event.body) return {};
  if (envelope.type == kLayoutEvent) {
    return store.db.run("INSERT INTO layouts VALUES (?, ?, ?, ?)",
                        {event.position, parse_integer(event.body->field(field::kPage)).value_or(0),
                         envelope.clock, writer_rank(envelope.writer)});
  }
  if (!std::ranges::contains(kListed, envelope.type) &&
      !std::ranges::contains(kAssistantRecords, envelope.type))
    return {};
  return store.db.run(
      "INSERT INTO records VALUES (?, ?, ?, ?,"
      " NOT EXISTS (SELECT 1 FROM refs WHERE target = ? AND type = ?))",
      {event.position, envelope.type, envelope.clock, tie_rank(envelope),
       Blob{bytes_of(envelope.id.bytes)}, std::to_underlying(RefType::supersedes)});
}

Result<void> note_reading(Store& store, const Id& episode) {
  return store.db.run("INSERT OR IGNORE INTO readings SELECT position FROM envelopes WHERE id = ?",
                      {episode.text()});
}

Result<void> drop_knowledge(Store& store, Position position) {
  for (const std::string_view table : {"names", "layouts", "records", "titles", "copies"})
    TRY(store.db.run(fmt("DELETE FROM {} WHERE position = ?", table), {position}));
  return {};
}

}  // namespace keepstone
