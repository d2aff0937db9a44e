#include "cli/render_proofs.h"

#include "base/text.h"
#include "cli/render_parts.h"

namespace keepstone {

std::string render_verified(const Json& reply, const Terminal& out) {
  const bool is_ok = reply["ok"] == true;
  const std::string problems = bullets(reply["problems"], out);
  if (text_at(reply, "checked") == "receipt") {
    return is_ok ? fmt("{} The receipt is as it was signed.\n", out.paint("Valid.", Tone::good))
                 : fmt("{}\n{}", out.paint("Not valid.", Tone::bad), problems);
  }
  const std::string repaired = bullets(reply.value("repaired", Json::array()), out);
  return fmt("{}{} {} checked.\n{}", repaired.empty() ? "" : "Repaired:\n" + repaired,
             is_ok ? out.paint("Intact.", Tone::good) : out.paint("Damaged.", Tone::bad),
             counted(number_at(reply, "events"), "event"), problems);
}

std::string render_proof(const Json& reply, const Terminal& /*out*/) { return to_line(reply); }

std::string render_anchor(const Json& reply, const Terminal& /*out*/) { return to_line(reply); }

}  // namespace keepstone
