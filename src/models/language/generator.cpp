#include "models/language/generator.h"

namespace keepstone {

std::unique_ptr<Generator> generator_for(const ModelChoice& choice, const Settings& settings,
                                         std::shared_ptr<MemoryCap> memory, Network network,
                                         const Effects& effects) {
  return choice.protocol == Protocol::gguf ? gguf_generator(choice, settings, std::move(memory))
                                           : served_generator(choice, std::move(network), effects);
}

std::int64_t guess_tokens(std::string_view text) { return (std::ssize(text) + 2) / 3; }

std::int64_t guess_tokens(const Prompt& prompt) {
  std::int64_t tokens =
      guess_tokens(prompt.instructions) + guess_tokens(prompt.input) + guess_tokens(prompt.schema);
  for (const Prompt::Exchange& example : prompt.examples)
    tokens += guess_tokens(example.input) + guess_tokens(example.output);
  return tokens;
}

Error prompt_does_not_fit(const ModelChoice& choice) {
  return {Errc::too_large, fmt("A prompt was too long for {}.", choice.name())};
}

Error answer_was_cut_off(const ModelChoice& choice) {
  return {Errc::too_large,
          fmt("An answer from {} was cut off at its token limit, and is not used. If that is "
              "common, choose a stronger model, or one that answers without reasoning first.",
              choice.name())};
}

}  // namespace keepstone
