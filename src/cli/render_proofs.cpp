#include "cli/render_proofs.h"

#include "base/text.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

/// A stranger's text is kept to its own line, so that it cannot pass for another row.
std::string proof_row(std::string_view label, std::string_view value, const Terminal& out) {
  return row(label, collapse_space(well_formed(value)), out);
}

std::string proven_content(const Json& content, const Terminal& out) {
  if (content.is_null()) return row("Content", "not disclosed", out);
  const Json& fields = content["fields"];
  std::string text = proof_row("Dated", local_time(text_at(content, "occurred_at")), out) +
                     proof_row("People", listed_words(content["actors"]), out) +
                     proof_row("Role", text_at(fields, "role"), out) +
                     proof_row("Project", text_at(content, "project"), out) +
                     proof_row("From", text_at(content, "source_ref"), out) +
                     proof_row("Attachment", text_at(content, "attachment_sha256"), out);
  return text + "\n" + wrap(out.paint(text_at(fields, "text")), 4, out.width());
}

std::string proof_rows(const Json& proof, const Terminal& out) {
  std::string text = row("Mind", text_at(proof, "mind_id"), out);
  for (const Json& signer : proof["signers"]) {
    const std::string size = counted(number_at(signer, "size"), "event");
    text += row("Signer", text_at(signer, "key"), out);
    text += row("Its log",
                signer.contains("earlier_size")
                    ? fmt("from {} to {}", with_commas(number_at(signer, "earlier_size")), size)
                    : size,
                out);
  }
  if (!proof.contains("event")) return text;
  const Json& event = proof["event"];
  text += proof_row("Event", fmt("{} ({})", text_at(event, "id"), text_at(event, "type")), out);
  text += proof_row(
      "Recorded", fmt("{}, by the signer's clock", local_time(text_at(event, "recorded_at"))), out);
  for (const Json& erased : event["erases"]) text += row("Erases", erased.get<std::string>(), out);
  return text + proven_content(event["content"], out);
}

std::string_view claim_of(const Json& proof) {
  if (proof["sort"] == "inclusion") return "The event is in the signer's log.";
  return proof["sort"] == "consistency" ? "Nothing was changed or removed between the checkpoints."
                                        : "The checkpoint is as it was signed.";
}

std::string verified_file(const Json& reply, const Terminal& out) {
  if (reply["ok"] != true)
    return fmt("{}\n{}", out.paint("Not valid.", Tone::bad), bullets(reply["problems"], out));
  const std::string valid = out.paint("Valid.", Tone::good);
  if (!reply.contains("proof")) return fmt("{} The receipt is as it was signed.\n", valid);
  return fmt("{} {}\n{}", valid, claim_of(reply["proof"]), proof_rows(reply["proof"], out));
}

std::string chain_rows(const Json& chain, const Terminal& out) {
  return row("Contract",
             chain["contract"].is_null()
                 ? ""
                 : fmt("{} on chain {}", text_at(chain, "contract"), number_at(chain, "chain_id")),
             out) +
         row("Account", text_at(chain, "account"), out);
}

std::string verified_chain(const Json& reply, const Terminal& out) {
  const Json& chain = reply["chain"];
  if (reply["ok"] != true) return chain_rows(chain, out);
  return fmt("The mind agrees with the chain's {}, over {} of its events.\n",
             counted(number_at(chain, "anchors"), "anchor"),
             with_commas(number_at(chain, "events"))) +
         chain_rows(chain, out) + row("First anchor", local_time(text_at(chain, "first_at")), out) +
         row("Last anchor", local_time(text_at(chain, "last_at")), out);
}

}  // namespace

std::string render_verified(const Json& reply, const Terminal& out) {
  const std::string_view checked = text_at(reply, "checked");
  if (checked == "receipt" || checked == "proof") return verified_file(reply, out);
  const bool is_ok = reply["ok"] == true;
  const std::string repaired = bullets(reply.value("repaired", Json::array()), out);
  const std::string_view fault = checked == "history" ? "Not as witnessed." : "Damaged.";
  std::string text =
      fmt("{}{} {} checked.\n{}", repaired.empty() ? "" : "Repaired:\n" + repaired,
          is_ok ? out.paint("Intact.", Tone::good) : out.paint(fault, Tone::bad),
          counted(number_at(reply, "events"), "event"), bullets(reply["problems"], out));
  if (is_ok && reply.contains("checkpoint")) {
    text += fmt("The mind goes on from the checkpoint, which covers {}.\n",
                counted(number_at(reply["checkpoint"], "events"), "event"));
  }
  return reply.contains("chain") ? text + verified_chain(reply, out) : text;
}

std::string render_proof(const Json& reply, const Terminal& out) {
  const std::string_view next =
      reply["sort"] == "checkpoint"
          ? "Keep it where this machine cannot change it. `keepstone verify --checkpoint FILE` "
            "then shows a rollback or a fork."
          : "Anybody can check it with `keepstone verify --proof FILE`.";
  return fmt("Wrote {}\n{}\n{}", out.paint(text_at(reply, "path"), Tone::strong),
             proof_rows(reply, out), paragraph(next, out));
}

std::string render_anchor(const Json& reply, const Terminal& out) {
  std::string text = reply["on"] == true
                         ? "Anchoring is on.\n"
                         : "Anchoring is off. `keepstone anchor setup URL` turns it on.\n";
  if (const std::int64_t sent = number_at(reply, "sent"); sent > 0) {
    text = fmt("Sent {}.\n", counted(sent, "anchor"));
  } else if (reply["action"] == "send") {
    text = "Nothing was sent.\n";
  }
  text += row("Node", text_at(reply, "url"), out) + chain_rows(reply, out);
  if (const Json& anchors = reply["anchors"]; !anchors.empty()) {
    const Json& last = anchors.back();
    text += row("Anchors",
                fmt("{}, the last in block {}, noted {}", with_commas(std::ssize(anchors)),
                    number_at(last, "block"), local_time(text_at(last, "recorded_at"))),
                out);
  }
  if (const std::int64_t queued = number_at(reply, "queued"); queued > 0)
    text += row("Queued", counted(queued, "consolidation"), out);
  if (reply["action"] != "setup") return text;
  return text + "\n" +
         paragraph(
             "Note the contract and the account somewhere else: `keepstone verify --chain` "
             "should always show these two.",
             out);
}

}  // namespace keepstone
