// Usage: keepstone-voices MODEL MODELS_FOLDER [AUDIO...]. bench/voices.py drives it.
// Prints the model's name, then a line for each file: its vector, or nothing if it was refused.

#include <cstdio>

#include "base/settings.h"
#include "senses/speaker.h"

namespace keepstone {
namespace {

Result<std::string> embed_voices(const std::vector<std::string>& words) {
  if (words.size() < 2) return fail(Errc::usage, "See the top of bench/voices.cpp.");
  Task task;
  const SpeakerModel model = TRY(
      SpeakerModel::load({words[0], words[1], Settings().model_hub, real_network(false)}, task));
  std::string lines = fmt("{}\n", model.name());
  for (const std::string& file : std::span(words).subspan(2)) {
    for (const float value : model.embed(TRY(read_audio(file, 600))).value_or(SpeakerVector()))
      lines += fmt("{} ", value);
    lines += '\n';
  }
  return lines;
}

}  // namespace
}  // namespace keepstone

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  const auto result = keepstone::embed_voices({words + 1, words + count});
  std::fputs(result ? result->c_str() : result.error().message.c_str(), result ? stdout : stderr);
  return result ? 0 : 1;
}
