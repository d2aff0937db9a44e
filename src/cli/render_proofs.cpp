#include "cli/render_proofs.h"

#include "base/text.h"
#include "cli/render_parts.h"

namespace keepstone {

std::string render_verified(const Json& reply, const Terminal& out) {
  const std::string events = counted(number_at(reply, "events"), "event");
  if (reply["ok"] == true) return fmt("{} {} checked.\n", out.paint("Intact.", Tone::good), events);
  return fmt("{} {} checked.\n", out.paint("Damaged.", Tone::bad), events) +
         bullets(reply["problems"], out);
}

std::string render_proof(const Json& reply, const Terminal& /*out*/) { return to_line(reply); }

std::string render_anchor(const Json& reply, const Terminal& /*out*/) { return to_line(reply); }

}  // namespace keepstone
