#include "cli/render_identity.h"

#include "base/text.h"
#include "cli/render_parts.h"

namespace keepstone {

std::string render_identity(const Json& reply, const Terminal& out) {
  if (reply.contains("would")) return paragraph(text_at(reply, "would"), out, Tone::warning);
  if (reply.contains("log_likelihood_ratio")) {
    const double ratio = reply["log_likelihood_ratio"];
    return fmt("This is likelier {} (log likelihood ratio {:+.1f}).\n",
               ratio > 0 ? "you than somebody else" : "somebody else than you", ratio);
  }
  std::string text =
      row("Enrolled", reply["enrolled"].empty() ? "Nothing" : listed_words(reply["enrolled"]), out);
  if (reply["gating"] == false)
    return text + row("Gating", "Off. `keepstone identity on` turns it on.", out);
  const Json& trust = reply["trust"];
  std::vector<std::string> jobs;
  for (const auto& [job, is_granted] : reply["standing_grants"].items())
    jobs.push_back(is_granted == true ? job : fmt("{} (revoked)", job));
  text += row("Gating", "On", out) + row("Scheduled", join(jobs, ", "), out);
  text +=
      row("Trust", fmt("{} ({:.2f})", text_at(trust, "level"), trust["score"].get<double>()), out);
  return text + bullets(trust["reasons"], out);
}

}  // namespace keepstone
