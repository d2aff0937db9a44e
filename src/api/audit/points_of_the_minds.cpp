#include "api/audit/points.h"

namespace keepstone {
namespace {

std::int64_t synthetic_texts(const MindEvidence& minds) {
  return minds.model_facts + minds.summaries + minds.agent_facts + minds.assistant_turns;
}

/// With a space before it. Nothing if the count is zero.
std::string sentence_if_any(std::format_string<const std::string&> pattern, std::int64_t count,
                            std::string_view noun) {
  return count == 0 ? "" : " " + fmt<std::string>(pattern, counted(count, noun));
}

}  // namespace

ArticlePoint point_on_model_calls(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Model calls";
  std::int64_t calls = 0;
  for (const InventoriedModel& model : evidence.models.models) calls += model.calls;
  const std::int64_t erased = evidence.models.erased_calls;
  const Spending& spent = evidence.minds.spent;
  const std::int64_t tokens = spent.input_tokens + spent.output_tokens;
  std::vector<std::string> gaps;
  if (calls + erased == 0 && tokens > 0)
    gaps.emplace_back("Consolidation spent tokens in calls that are not on record.");
  if (!spent.cost)
    gaps.emplace_back(
        "Some remote tokens had no price, so their cost is unknown. Set token_prices.");
  if (evidence.log.proxied_chats > 0) {
    gaps.push_back(
        fmt("The tokens and cost of {} through the proxy are not recorded. Take them "
            "from the upstream's own records.",
            counted(evidence.log.proxied_chats, "chat")));
  }
  if (calls + erased == 0 && gaps.empty())
    return {kTopic, Showing::no_activity, "No language model was called."};
  std::string text;
  if (calls + erased > 0) {
    text = fmt("The minds hold {} to language models, with input, output, tokens and cost. ",
               counted(calls, "call"));
    if (erased > 0) text += fmt("Erasure took {} more. ", with_commas(erased));
    text += fmt("Consolidation spent {} in all{}. ", counted(tokens, "token"),
                spent.cost ? fmt(", at a cost of {}", cost_of(spent)) : "");
  }
  return {kTopic, gaps.empty() ? Showing::evidence : Showing::gap,
          std::string(trim(text + join(gaps, " ")))};
}

ArticlePoint point_on_gate(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Understanding output";
  const MindEvidence& minds = evidence.minds;
  if (minds.runs == 0) return {kTopic, Showing::no_activity, "No consolidation ran."};
  return {kTopic, Showing::evidence,
          fmt("In {}, the gate accepted {}, each citing its source, and rejected {}, each with a "
              "reason.{}",
              counted(minds.runs, "consolidation"), counted(minds.accepted, "claim"),
              with_commas(minds.rejected),
              sentence_if_any("Suspected hijacking keeps {} from every model.", minds.flagged,
                              "item"))};
}

ArticlePoint point_on_remote_models(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Data sent to providers";
  std::vector<std::string> providers;
  std::int64_t sent = 0;
  std::int64_t refused = 0;
  for (const InventoriedModel& model : evidence.models.models) {
    refused += model.refused;
    if (model.provider.empty() || model.calls == 0) continue;
    sent += model.calls;
    if (!std::ranges::contains(providers, model.provider)) providers.push_back(model.provider);
  }
  const MindEvidence& minds = evidence.minds;
  if (sent + refused + minds.spent.remote_tokens + minds.cloud_consents == 0) {
    return {kTopic, Showing::no_activity,
            "Neither consolidation nor the assistant sent anything off this machine, and no cloud "
            "consent is in force."};
  }
  return {kTopic, Showing::evidence,
          fmt("Consolidation sent {} off this machine.{}{} The minds have {} in force.",
              counted(minds.spent.remote_tokens, "token"),
              sent == 0 ? ""
                        : fmt(" Counting the assistant's, the minds record {} to {}.",
                              counted(sent, "call"), some_of(providers)),
              sentence_if_any("A missing consent or a spent budget held back {}.", refused, "call"),
              counted(minds.cloud_consents, "cloud consent"))};
}

ArticlePoint point_on_marks(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Marks in the records";
  const MindEvidence& minds = evidence.minds;
  if (synthetic_texts(minds) == 0)
    return {kTopic, Showing::no_activity,
            "No text in the minds is marked as a model's or an agent's."};
  return {kTopic, Showing::evidence,
          "Each record says where its text came from, in fields that a program can read." +
              sentence_if_any("A model is named as the author of {}.",
                              minds.model_facts + minds.summaries, "statement") +
              sentence_if_any("An agent is named as the source of {}.", minds.agent_facts, "fact") +
              sentence_if_any("An assistant is the speaker of {}.", minds.assistant_turns, "turn")};
}

ArticlePoint point_on_copied_text(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Marks in the text";
  const std::int64_t texts = synthetic_texts(evidence.minds);
  if (texts == 0) return {kTopic, Showing::no_activity, "There is no such text to mark."};
  return {kTopic, Showing::gap,
          fmt("The marks on {} are fields beside the words. Keepstone adds no watermark, so text "
              "that is copied out loses its mark. Whatever publishes it must mark it.",
              counted(texts, "text"))};
}

ArticlePoint point_on_erasures(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Erasures made";
  const MindEvidence& minds = evidence.minds;
  const std::int64_t removed = count_in(evidence.log.commands, "mind remove");
  if (minds.erasures + removed == 0) return {kTopic, Showing::no_activity, "Nothing was erased."};
  const std::string forgotten =
      fmt("The minds record {} of {}, including what was derived from the items named.",
          counted(minds.erasures, "erasure"), counted(minds.erased_events, "event"));
  return {kTopic, Showing::evidence,
          std::string(
              trim((minds.erasures > 0 ? forgotten : "") +
                   sentence_if_any("The log records the removal of {}.", removed, "whole mind")))};
}

ArticlePoint point_on_completion(const AuditEvidence& evidence) {
  constexpr std::string_view kTopic = "Erasures completed";
  const MindEvidence& minds = evidence.minds;
  std::vector<std::string> gaps;
  if (minds.surviving_events > 0) {
    gaps.push_back(fmt("The content of {} is still there. Run \"keepstone verify\".",
                       counted(minds.surviving_events, "erased event")));
  }
  if (!minds.being_scrubbed.empty()) {
    gaps.push_back(
        fmt("Erased text may still be in the files of {}. Stop other programs that have "
            "them open.",
            some_of(minds.being_scrubbed)));
  }
  if (evidence.backups_behind > 0) {
    gaps.push_back(
        fmt("An erasure has not yet reached {}. Make sure that each folder is there, and run "
            "\"keepstone backup\".",
            counted(evidence.backups_behind, "registered backup")));
  }
  if (!gaps.empty()) return {kTopic, Showing::gap, join(gaps, " ")};
  if (minds.erasures == 0)
    return {kTopic, Showing::no_activity, "There is no erased event to check."};
  return {kTopic, Showing::evidence,
          fmt("Each erased event was looked up for this report, and none of the {} has its "
              "content. No registered backup is behind.",
              with_commas(minds.erased_events))};
}

}  // namespace keepstone
