#include "cli/questions.h"

#include <termios.h>
#include <unistd.h>

#include "base/places.h"
#include "base/text.h"
#include "cli/render.h"

namespace keepstone {

namespace {

Result<std::string> read_typed_line(const std::atomic<bool>* stop = nullptr) {
  const File keyboard = TRY(File::standard_input());
  // A signal that came just before a read would not end it.
  while (stop != nullptr && !keyboard.can_be_read_within(std::chrono::milliseconds(100))) {
    if (*stop) return fail(Errc::interrupted, "Interrupted.");
  }
  std::string line;
  // A byte at a time, so that an answer typed ahead is left for the next question.
  for (char c = 0;; line += c) {
    if (TRY(keyboard.read({&c, 1})) == 0)
      return fail(Errc::needs_confirmation, "Nothing was changed.");
    if (c == '\n') return line;
  }
}

}  // namespace

Result<std::string> ask(const Terminal& terminal, const std::string& question,
                        const std::atomic<bool>* stop) {
  terminal.write(question);
  return std::string(trim(TRY(read_typed_line(stop))));
}

Result<std::string> ask_secret(const Terminal& terminal, std::string_view question) {
  termios usual{};
  if (tcgetattr(STDIN_FILENO, &usual) != 0) return system_failure("read", "the keyboard");
  termios silent = usual;
  silent.c_lflag &= ~static_cast<tcflag_t>(ECHO);
  tcsetattr(STDIN_FILENO, TCSANOW, &silent);
  terminal.write(question);
  Result<std::string> line = read_typed_line();
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  terminal.write("\n");
  // That code would make the runner offer to go ahead.
  if (!line) return fail(Errc::interrupted, "No passphrase was given, so nothing was changed.");
  return line;
}

bool is_yes(std::string_view answer) {
  const std::string folded = fold_case(answer);
  return folded == "y" || folded == "yes";
}

Result<void> ask_for_minds(const Terminal& terminal, const Json& projects,
                           const std::string& usual_mind, Json& input) {
  for (const Json& project : projects) {
    if (project["choice"] != "undecided") continue;
    const std::string name = project["project"];
    terminal.write(render_project(project, terminal) + "\n");
    std::string answer;
    do {
      answer = TRY(ask(terminal,
                       fmt("  Into which mind? Enter for {}, a name, or - to skip: ", usual_mind)));
      if (answer.empty()) answer = usual_mind;
    } while (!MindFiles::in({}, answer));
    input[answer == "-" ? "skip" : "assign"].push_back(answer == "-" ? name
                                                                     : fmt("{}={}", name, answer));
  }
  return {};
}

}  // namespace keepstone
