#include "memory/item.h"

#include <algorithm>

namespace keepstone {
namespace {

constexpr std::int64_t kSchemaVersion = 1;

std::optional<Kind> kind_held_by(std::string_view type) {
  const auto* found = std::ranges::find(kKindNames, type);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

}  // namespace

void set_alias(Fields& extensions, std::string_view name, const Origin& alias) {
  extensions[std::string(name)] = to_base64(bytes_of(alias));
}

std::optional<Origin> alias_of(const Envelope& envelope, std::string_view name) {
  const auto found = envelope.extensions.find(name);
  return found == envelope.extensions.end() ? std::nullopt
                                            : from_base64(found->second).and_then(to_fixed<16>);
}

std::string_view speaker_of(const Body& body) {
  return body.actors.empty() ? std::string_view() : body.actors.front();
}

Role role_of(const Body& body) {
  const std::string_view role = body.field(field::kRole);
  if (role == "user") return Role::user;
  return role == "assistant" ? Role::assistant : Role::other;
}

Importance importance_of(const Body& body) {
  const auto* name = std::ranges::find(kImportanceNames, body.field(field::kImportance));
  if (name == kImportanceNames.end()) return Importance::normal;
  return static_cast<Importance>(name - kImportanceNames.begin());
}

std::string searchable_text(const Body& body, ByteRange passage) {
  std::string text(speaker_of(body));
  text += body.field(field::kTitle);
  text += body.field(field::kTrigger);
  if (passage.begin == 0 && !body.field(field::kFrontMatter).empty())
    text.append("\n").append(body.field(field::kFrontMatter));
  if (!text.empty()) text += ": ";
  return text.append(passage.of(body.field(field::kText)));
}

std::optional<Kind> kind_of(const Envelope& envelope) {
  return envelope.schema_version == kSchemaVersion ? kind_held_by(envelope.type) : std::nullopt;
}

bool is_understood(const EventKind& kind) {
  constexpr std::array kBookkeeping = {
      kGenesisEvent,   kWriterEvent,         kTitleEvent,  kErasureEvent,   kReadmissionEvent,
      kClearanceEvent, kClassificationEvent, kCopyEvent,   kConsentEvent,   kScopeEvent,
      kSightingEvent,  kEntityEvent,         kRunEvent,    kRejectionEvent, kLayoutEvent,
      kSummaryEvent,   kModelCallEvent,      kAnchorEvent, kStageEvent,     kProgressEvent,
      kDeviceEvent,    kRevocationEvent,     kLeaseEvent,  kWitnessEvent,   kSubmissionEvent,
      kBodyEvent};
  return kind.schema_version == kSchemaVersion &&
         (kind_held_by(kind.type) || std::ranges::contains(kBookkeeping, kind.type) ||
          std::ranges::contains(kAssistantRecords, kind.type));
}

}  // namespace keepstone
