#include "cli/render_assistant.h"

#include "base/id.h"
#include "base/text.h"
#include "base/unseen.h"
#include "cli/render_item.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string painted_id(const Json& object, const Terminal& out) {
  return out.paint(brief_id(text_at(object, "id")), Tone::id);
}

std::string indented_under(std::string_view text, std::size_t indent, const Terminal& out,
                           Tone tone = Tone::plain) {
  return text.empty() ? "" : wrap(out.paint(text, tone), indent, out.width());
}

// NOLINTNEXTLINE(misc-no-recursion): a plan has three levels.
std::string goal_lines(const Json& goal, std::size_t indent, const Terminal& out) {
  const std::string_view state = text_at(goal, "state");
  Tone tone = state == "achieved" ? Tone::good : Tone::warning;
  if (state == "failed" || state == "refused") tone = Tone::bad;
  std::string text = wrap(fmt("{}  {}  {}", painted_id(goal, out),
                              out.paint(state == "no_action" ? "no action" : state, tone),
                              out.paint(text_at(goal, "text"))),
                          indent, out.width());
  if (text_at(goal, "tool") == "command")
    text += wrap(out.paint("$ " + with_unseen_numbered(text_at(goal, "argument")), Tone::strong),
                 indent + 4, 0);
  text += indented_under(text_at(goal, "reason"), indent + 4, out, Tone::faint);
  if (const Json evidence = goal.value("evidence", Json()); !evidence.is_null())
    text += indented_under(fmt("Evidence {}, {}.", brief_id(text_at(evidence, "id")),
                               evidence["is_signed"] == true ? "signed" : "not signed"),
                           indent + 4, out, Tone::faint);
  for (const Json& subgoal : goal["goals"]) text += goal_lines(subgoal, indent + 2, out);
  return text;
}

std::string identity_rows(const Json& identity, const Terminal& out) {
  std::string version = "built in";
  if (!identity["id"].is_null())
    version = fmt("{} ({}), signed by {} on {}", number_at(identity, "version"),
                  brief_id(text_at(identity, "id")), text_at(identity, "authority"),
                  local_time(text_at(identity, "time")));
  return row("Name", fmt("{}, an AI", text_at(identity, "name")), out) +
         row("Version", version, out) + row("Voice", text_at(identity, "voice"), out) +
         row("Values", listed_words(identity["values"], " "), out) +
         row("Boundaries", listed_words(identity["boundaries"], " "), out);
}

std::string assistant_rows(const Json& reply, const Terminal& out) {
  const Json& manner = reply["manner"];
  const Json& world = reply["world"];
  return identity_rows(reply["identity"], out) +
         row("Manner",
             fmt("{} tone, {} pace, {} challenge", text_at(manner, "tone"), text_at(manner, "pace"),
                 text_at(manner, "challenge")),
             out) +
         row("Folders",
             reply["folders"].empty() ? "none; `keepstone assistant allow FOLDER` grants one"
                                      : listed_words(reply["folders"]),
             out) +
         row("Project", text_at(world, "project"), out) +
         row("Open",
             fmt("{} and {}", counted(number_at(world, "open_goals"), "plan"),
                 counted(number_at(world, "open_commitments"), "commitment")),
             out);
}

std::string record_lines(const Json& entries, const Terminal& out) {
  std::string text;
  for (const Json& entry : entries) {
    std::string label(text_at(entry, "kind"));
    if (label == "commitment") label += entry["is_open"] == true ? ", open" : ", done";
    if (!entry["due"].is_null()) label += ", due " + local_time(text_at(entry, "due"));
    text += fmt("{}  {}  {}\n", painted_id(entry, out), local_time(text_at(entry, "time")), label) +
            indented_under(text_at(entry, "text"), 2, out);
  }
  return text.empty() ? "The record is empty.\n" : text;
}

std::string turn_lines(const Json& reply, const Terminal& out) {
  std::string text = reply["more"] == true
                         ? paragraph(fmt("For earlier turns, add --before {}.",
                                         brief_id(text_at(reply["turns"].front(), "id"))),
                                     out, Tone::faint)
                         : "";
  for (const Json& turn : reply["turns"])
    text += fmt("{}  {}  {}\n", painted_id(turn, out), local_time(text_at(turn, "time")),
                turn["role"] == "user" ? "you" : "assistant") +
            indented_under(text_at(turn, "text"), 2, out);
  return text.empty() ? "Nothing has been said yet. Start with `keepstone chat`.\n" : text;
}

std::string reflection_lines(const Json& reply, const Terminal& out) {
  std::string text =
      paragraph(fmt("Kept {} and {}.", counted(number_at(reply, "facts"), "new fact"),
                    counted(number_at(reply, "procedures"), "procedure")),
                out);
  if (const std::int64_t count = number_at(reply, "contested"))
    text += paragraph(fmt("In `keepstone review`: {}.", counted(count, "conflict")), out);
  if (const std::int64_t count = number_at(reply, "proposals"))
    text += paragraph(
        fmt("In `keepstone review proposals`: {} of identity.", counted(count, "change")), out);
  return text;
}

}  // namespace

std::string render_chat(const Json& reply, const Terminal& out) {
  const std::string_view heard = text_at(reply, "heard");
  std::string text = heard.empty() ? "" : paragraph(fmt("You: {}", heard), out, Tone::faint);
  text += indented_under(text_at(reply, "text"), 0, out);
  if (reply["stopped"] == true) text += paragraph("Stopped.", out, Tone::faint);
  if (!reply["unverified"].empty())
    text += paragraph("[unverified] marks what memory could not be shown to support.", out,
                      Tone::faint);
  for (const Json& reminder : reply["reminders"])
    text += paragraph(fmt("Reminder: {}", text_at(reminder, "text")), out, Tone::warning);
  return text;
}

std::string render_trace(const Json& reply, const Terminal& out) {
  std::string text =
      paragraph(fmt("Trace {}", brief_id(text_at(reply, "trace"))), out, Tone::strong) +
      row("You", text_at(reply, "question"), out);
  for (const Json& stage : reply["stages"]) {
    std::string line(text_at(stage, "text"));
    for (const Json& id : stage["items"])
      line += fmt(" [{}]", brief_id(id.get_ref<const std::string&>()));
    text += row(text_at(stage, "stage"), line, out);
  }
  return text + row("Assistant", text_at(reply, "answer"), out);
}

std::string render_plans(const Json& reply, const Terminal& out) {
  if (const std::string_view account = text_at(reply, "text"); !account.empty())
    return indented_under(account, 0, out);
  std::vector<std::string> plans;
  for (const Json& plan : reply["plans"]) plans.push_back(goal_lines(plan, 0, out));
  return plans.empty() ? "No plan is unfinished.\n" : join(plans, "\n");
}

std::string render_assistant(const Json& reply, const Terminal& out) {
  if (reply.contains("identity")) return assistant_rows(reply, out);
  if (reply.contains("entries")) return record_lines(reply["entries"], out);
  if (reply.contains("turns")) return turn_lines(reply, out);
  if (!reply.contains("versions")) return reflection_lines(reply, out);
  std::vector<std::string> versions;
  for (const Json& identity : reply["versions"]) versions.push_back(identity_rows(identity, out));
  return join(versions, "\n");
}

std::string render_continuity(const Json& reply, const Terminal& out) {
  const Json& questions = reply["questions"];
  if (reply["action"] == "record") {
    return paragraph(
        fmt("{} answered {} of {} rightly. After the change, run `keepstone continuity check`.",
            text_at(reply["after"], "model"), number_at(reply, "right_after"),
            counted(std::ssize(questions), "question")),
        out);
  }
  std::string text = paragraph(
      fmt("Right: {} of {}, and {} on {}.", number_at(reply, "right_after"), questions.size(),
          number_at(reply, "right_before"), local_time(text_at(reply, "recorded_at"))),
      out, Tone::strong);
  for (const auto& [key, label] :
       {std::pair("model", "Model"), std::pair("machine", "Machine"),
        std::pair("identity", "Identity"), std::pair("manner", "Manner")}) {
    const std::string_view was = text_at(reply["before"], key);
    const std::string_view is = text_at(reply["after"], key);
    text += row(label, was == is ? fmt("{}, as before", is) : fmt("{}, and was {}", is, was), out);
  }
  std::int64_t reworded = 0;
  for (const Json& question : questions) {
    const std::string_view change = text_at(question, "change");
    reworded += change == "reworded" ? 1 : 0;
    if (change == "same" || change == "reworded") continue;
    text += "\n" +
            paragraph(fmt("{}: {}", change, text_at(question, "question")), out,
                      change == "gained" ? Tone::good : Tone::warning) +
            row("  Expected", text_at(question, "expected"), out) +
            row("  Before", text_at(question["before"], "answer"), out) +
            row("  Now", text_at(question["after"], "answer"), out);
  }
  return reworded == 0 ? text
                       : text + "\n" +
                             paragraph(fmt("Only reworded: {}. --json shows those too.", reworded),
                                       out, Tone::faint);
}

}  // namespace keepstone
