#include "assistant/tools.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "assistant/conversation.h"
#include "assistant/due.h"
#include "assistant/git_history.h"
#include "assistant/report.h"
#include "assistant/sandbox.h"
#include "assistant/wording.h"
#include "facts/remember.h"

namespace keepstone {
namespace {

/// Of a file or a command's output, this much is kept as evidence.
constexpr std::size_t kMostKeptOutput = 64'000;
constexpr int kSecondsToNotify = 10;

Result<Deed> remember_for_owner(const Assistant& assistant, const std::string& fact,
                                const Item& request) {
  const Statement statement{
      .text = fact, .from = {request.id().text()}, .judges = assistant.judges};
  TRY(check_statement(statement));
  const Remembered stored = TRY(remember(assistant.mind, statement, assistant.task));
  static constexpr std::array<std::string_view, kOutcomeNames.size()> kAccounts = {
      "I stored that as a fact.", "That was stored as a fact already.",
      "I stored that as a fact, in place of an older one.",
      "I stored that as a fact, but it conflicts with another. `keepstone review` shows both."};
  return Deed{.account = std::string(kAccounts[std::to_underlying(stored.outcome)]),
              .output = fmt("Fact {}: {}.", stored.id.brief(),
                            kOutcomeNames[std::to_underlying(stored.outcome)]),
              .rests_on = {stored.id}};
}

Result<Deed> set_reminder(const std::string& words, const Item& request) {
  static const Regex lead(R"((?i)^[\s,:]*(?:(?:to|that|about|for|of)\s+)?)");
  const auto [due, rest, is_impossible, repeats] =
      due_in(words, request.body.occurred_at.value_or(request.envelope.recorded_at));
  if (is_impossible)
    return fail(Errc::invalid_input, "There is no such day or time. Give another.");
  if (repeats) return fail(Errc::invalid_input, "A reminder cannot repeat. Give one day and time.");
  const std::string text = rest.substr(lead.find(rest).value_or(ByteRange{}).end);
  if (text.empty()) return fail(Errc::invalid_input, "Say what the reminder is about.");
  const std::string when = due ? format_local(*due) : "no set time";
  return Deed{
      .account = due ? fmt("I set a reminder for {}: {}.", when, text)
                     : fmt("I found no time that I can read, such as \"tomorrow at 9\", so I "
                           "put it among your open commitments, with no reminder: {}.",
                           text),
      .output = fmt("Commitment for {}.", when),
      .commitment = Bond{.text = text, .due = due, .is_reminder = due.has_value()}};
}

Result<Deed> read_granted_file(const Path& path) {
  // Opening a pipe must not wait, and a link put there since the permit must not be followed.
  const File file = TRY(File::open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW));
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode))
    return fail(Errc::invalid_input, "It is not an ordinary file.");
  std::string text(kMostKeptOutput, '\0');
  text.resize(TRY(file.read_at(0, text)));
  if (text.contains('\0'))
    return fail(Errc::invalid_input,
                "It is not plain text. `keepstone import` reads PDFs and other documents.");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return Deed{
      .account =
          std::cmp_greater(status.st_size, kMostKeptOutput)
              ? fmt("I read the first {} of {}.", format_size(kMostKeptOutput), path.string())
              : fmt("I read {}{}.", path.string(), text.empty() ? ", which is empty" : ""),
      .output = std::move(text)};
}

Result<Deed> run_approved(const Assistant& assistant, const ToolCall& call, const Permit& permit) {
  const Finished finished = TRY(run_confined(call.argument,
                                             {permit.folders, assistant.home(), call.wants_network,
                                              static_cast<int>(assistant.settings.command_seconds)},
                                             assistant.task));
  std::string output = finished.output + finished.errors;
  if (output.size() > kMostKeptOutput)
    output = "…" + output.substr(character_start(output, output.size() - kMostKeptOutput));
  return Deed{.has_worked = finished.status == 0,
              .account = finished.status == 0 ? "I ran the command, and it ended with status 0."
                         : WIFEXITED(finished.status) ? fmt("The command failed, with status {}.",
                                                            WEXITSTATUS(finished.status))
                                                      : "The command failed: it was killed.",
              .output = std::move(output)};
}

}  // namespace

Result<void> notify_desktop(std::string_view text) {
  const std::string line = clipped(text, 300);
#ifdef __APPLE__
  std::vector<std::string> words = {
      "osascript",
      "-e",
      "on run argv",
      "-e",
      "display notification (item 1 of argv) with title \"Keepstone\"",
      "-e",
      "end run",
      "--",
      line};
#else
  // As the summary, which unlike the body is never read as markup.
  std::vector<std::string> words = {"notify-send", "--app-name=Keepstone", "--", line};
#endif
  const Result<Finished> shown = run_program(
      std::move(words), TRY(File::open("/dev/null", O_RDONLY)), kMostKeptOutput, kSecondsToNotify);
  if (shown && shown->status == 0) return {};
  return fail(
      Errc::io,
      "No desktop took the notification. On Linux it needs notify-send, in a desktop session.");
}

Result<Deed> use_tool(const Assistant& assistant, const ToolCall& call, const Permit& permit,
                      const Item& request) {
  invariant(permit.leave != Leave::refused);
  switch (call.tool) {
    case ToolName::remember: return remember_for_owner(assistant, call.argument, request);
    case ToolName::remind: return set_reminder(call.argument, request);
    case ToolName::read_file: return read_granted_file(permit.path);
    case ToolName::git_log: return read_git_history(permit.path, request, assistant.task);
    case ToolName::report: return write_report(assistant, call.argument, request);
    case ToolName::command: return run_approved(assistant, call, permit);
    case ToolName::notify:
      TRY(notify_desktop(call.argument));
      return Deed{.account = "I showed a notification.",
                  .output = "The desktop took the notification."};
  }
  return fail(Errc::internal, "There is no such tool.");
}

}  // namespace keepstone
