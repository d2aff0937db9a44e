#include "vault/export_layout.h"

#include <array>

#include "memory/annotation.h"

namespace keepstone {
namespace {

struct EventPlace {
  std::string_view type;
  std::string_view file;
};

constexpr auto kEventPlaces = std::to_array<EventPlace>({
    {kConsentEvent, "governance/consent"},
    {kScopeEvent, "governance/charter"},
    {kClassificationEvent, "governance/privacy-classes"},
    {kClearanceEvent, "governance/clearances"},
    {kGenesisEvent, "identity/genesis"},
    {name_of(Kind::procedure), "memory/procedural/procedures"},
    {name_of(Kind::page), "memory/autobiographical/pages"},
    {kLayoutEvent, "memory/autobiographical/pages"},
    {kSummaryEvent, "memory/autobiographical/pages"},
    {kEntityEvent, "relationship/entities"},
    {kRunEvent, "runtime/runs"},
    {kModelCallEvent, "runtime/model-calls"},
    {kWriterEvent, "embodiment/devices"},
    {kRejectionEvent, "evaluation/rejections"},
    {kAnchorEvent, "preservation/anchors"},
    {kErasureEvent, "preservation/erasures"},
});

std::string_view folder_for_topic(Topic topic) {
  switch (topic) {
    case Topic::identity: return "identity";
    case Topic::people: return "relationship";
    case Topic::event: return "memory/episodic";
    case Topic::feeling: return "memory/affective";
    case Topic::goal:
    case Topic::habit:
    case Topic::work: return "memory/autobiographical";
    default: return "memory/semantic";
  }
}

}  // namespace

std::string place_in_export(const Event& event) {
  if (!event.body) return "preservation/erased";
  const std::string& type = event.envelope.type;
  if (const auto* place = std::ranges::find(kEventPlaces, type, &EventPlace::type);
      place != kEventPlaces.end())
    return std::string(place->file);
  const std::optional<Kind> kind = kind_of(event.envelope);
  if (kind == Kind::fact)
    return fmt("{}/facts", folder_for_topic(annotation_of(*event.body).topic));
  if (!kind && type != kTitleEvent) return "preservation/other";
  const std::string time =
      format_time(event.body->occurred_at.value_or(event.envelope.recorded_at));
  return fmt("evidence/{}/{}/events", time.substr(0, 4), time.substr(5, 2));
}

std::string as_exported(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  // JSON escapes those that are in a text.
  std::erase(text, '\r');
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text + "\n";
}

}  // namespace keepstone
