#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "models/language/answer_stream.h"
#include "models/language/choice.h"
#include "models/language_model.h"

namespace keepstone {

/// What a prompt took, whether or not its answer could be used.
struct Usage {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
};

/// One model, with no fallback, consent or budget.
class Generator {
 public:
  virtual ~Generator() = default;

  [[nodiscard]] virtual Result<std::string> generate(const Prompt& prompt, Usage& usage,
                                                     Task& task) = 0;

  /// Writes the answer to `out` as it comes, until that is stopped. What was written stands after
  /// a failure, and reaching the token limit is `too_large`.
  [[nodiscard]] virtual Result<void> stream(const Prompt& prompt, AnswerStream& out, Usage& usage,
                                            Task& task) = 0;

  /// Whether it has met a fault after which it fails without trying.
  [[nodiscard]] virtual bool is_down() const = 0;

  /// A rough figure.
  [[nodiscard]] virtual double seconds_for(const Usage& usage) const = 0;
};

/// The bytes of main memory that a run's GGUF models share.
struct MemoryCap {
  std::int64_t most = 0;
  std::int64_t taken = 0;

  [[nodiscard]] static MemoryCap from(const Settings& settings);
};

[[nodiscard]] std::unique_ptr<Generator> gguf_generator(const ModelChoice& choice,
                                                        const Settings& settings,
                                                        std::shared_ptr<MemoryCap> memory);

[[nodiscard]] std::unique_ptr<Generator> served_generator(const ModelChoice& choice,
                                                          Network network, const Effects& effects);

[[nodiscard]] std::unique_ptr<Generator> generator_for(const ModelChoice& choice,
                                                       const Settings& settings,
                                                       std::shared_ptr<MemoryCap> memory,
                                                       Network network, const Effects& effects);

struct OpenModel {
  ModelChoice choice;
  std::shared_ptr<Generator> generator;
};

/// The first of `models`, with the rest as its fallbacks, under a token budget of its own.
[[nodiscard]] Result<std::unique_ptr<LanguageModel>> first_that_answers(
    std::span<const OpenModel> models, const Settings& settings, const Effects& effects,
    ProviderReach reach);

/// Fails, with what to do, unless the file starts as a GGUF file does.
[[nodiscard]] Result<void> check_gguf(const Path& file);
/// Fails, with how to get it, unless the llama.cpp module is there.
[[nodiscard]] Result<Path> find_llama_module(const Settings& settings);

/// How many tokens a prompt and its answer may have together, where we set the limit.
inline constexpr std::int32_t kContextTokens = 4096;

/// For when nobody has counted them. It errs high for English.
[[nodiscard]] std::int64_t guess_tokens(std::string_view text);
[[nodiscard]] std::int64_t guess_tokens(const Prompt& prompt);

[[nodiscard]] Error prompt_does_not_fit(const ModelChoice& choice);
[[nodiscard]] Error answer_was_cut_off(const ModelChoice& choice);

}  // namespace keepstone
