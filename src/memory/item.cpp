#include "memory/item.h"

namespace keepstone {
namespace {

constexpr std::int64_t kSchemaVersion = 1;

std::optional<Kind> kind_held_by(std::string_view type) {
  for (const Kind kind : {Kind::message, Kind::fact}) {
    if (type == name_of(kind)) return kind;
  }
  return std::nullopt;
}

}  // namespace

std::string_view speaker_of(const Body& body) {
  return body.actors.empty() ? std::string_view() : body.actors.front();
}

std::string searchable_text(const Body& body, ByteRange passage) {
  std::string text(speaker_of(body));
  if (!text.empty()) text += ": ";
  return text.append(passage.of(body.field(field::kText)));
}

std::optional<Kind> kind_of(const Envelope& envelope) {
  return envelope.schema_version == kSchemaVersion ? kind_held_by(envelope.type) : std::nullopt;
}

bool is_understood(const EventKind& kind) {
  return kind.schema_version == kSchemaVersion &&
         (kind_held_by(kind.type) || kind.type == kGenesisEvent || kind.type == kWriterEvent ||
          kind.type == kTitleEvent || kind.type == kErasureEvent);
}

}  // namespace keepstone
