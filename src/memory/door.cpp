#include "memory/door.h"

#include "memory/item.h"

namespace keepstone {

DoorCounts scan_at_the_door(Body& body, bool keep_secrets) {
  DoorCounts counts;
  bool is_flagged = false;
  const auto scan = [&](std::string& text) {
    if (!keep_secrets) counts.masked += mask_secrets(text);
    is_flagged = is_flagged || tries_to_hijack(text);
  };
  for (const std::string_view name : field::kWritten) {
    if (const auto found = body.content.find(name); found != body.content.end())
      scan(found->second);
  }
  for (std::string& actor : body.actors) scan(actor);
  if (is_flagged) body.set(field::kFlag, "hijack");
  counts.flagged = is_flagged ? 1 : 0;
  return counts;
}

}  // namespace keepstone
