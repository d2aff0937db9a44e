#include "cli/questions.h"

#include "base/places.h"
#include "base/text.h"
#include "cli/render.h"

namespace keepstone {

Result<std::string> ask(const Terminal& terminal, const std::string& question) {
  terminal.write(question);
  const File keyboard = TRY(File::standard_input());
  std::string line;
  // A byte at a time, so that an answer typed ahead is left for the next question.
  for (char c = 0; c != '\n'; line += c) {
    if (TRY(keyboard.read({&c, 1})) == 0)
      return fail(Errc::needs_confirmation, "Nothing was changed.");
  }
  return std::string(trim(line));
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
