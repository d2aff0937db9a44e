#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/effects.h"
#include "base/network.h"
#include "base/scope.h"
#include "base/settings.h"

namespace keepstone {

struct Prompt {
  struct Exchange {
    std::string input;
    std::string output;
  };

  /// With `examples`, the prefix that is cached from one prompt to the next.
  std::string instructions;
  std::vector<Exchange> examples;
  std::string input;
  /// A JSON Schema that the answer is held to. Empty for free text.
  std::string schema;
  std::int64_t most_tokens = 512;
  /// The strictest class of anything in it.
  Privacy privacy = Privacy::restricted;
  /// One fixed word, for the audit.
  std::string_view purpose;
  /// Gets the answer as it is written, in whole characters, and ends it early by returning false.
  /// With it, an answer that reaches `most_tokens` is given as far as it got.
  std::function<bool(std::string_view)> on_text;
};

struct Completion {
  std::string text;
  /// The model that gave it, which after a failover is not the first choice.
  std::string model;
  /// Only for a prompt with `on_text`.
  bool is_cut_off = false;
};

struct Spending {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  /// Of both, those that left this machine.
  std::int64_t remote_tokens = 0;
  /// Absent if remote tokens have no price set.
  std::optional<double> cost;
};

/// One prompt put to one model, whether it was answered, failed, or was not let through.
struct ModelCall {
  std::string model;
  /// Empty on this machine.
  std::string provider;
  std::string purpose;
  /// Of what every prompt of its sort has: the instructions, the examples and the schema.
  std::string template_hash;
  /// Empty if the model was not given it.
  std::string input;
  std::string output;
  /// "ok", or the error's code.
  std::string outcome;
  Spending spent;
  Time at = 0;
  Time duration = 0;
};

/// A model in this process or behind an endpoint, with its fallbacks. For one thread at a time.
class LanguageModel {
 public:
  virtual ~LanguageModel() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// Fails with `forbidden` if no consent lets the prompt reach any of its models, `over_limit`
  /// when the token budget is spent, `too_large` if the prompt does not fit or the answer was cut
  /// off, `invalid_input` if the model declines it, `interrupted`, or else `unreachable` or
  /// `model_unavailable`. A failover is a notice.
  [[nodiscard]] virtual Result<Completion> complete(const Prompt& prompt, Task& task) = 0;

  /// Those made since this was last called, oldest first.
  [[nodiscard]] virtual std::vector<ModelCall> take_calls() { return {}; }

  /// Since it was opened.
  [[nodiscard]] virtual Spending spent() const = 0;

  struct Forecast {
    double seconds = 0;
    Spending spending;
  };
  /// A rough one, without loading or calling anything.
  [[nodiscard]] virtual Forecast forecast(std::int64_t input_tokens,
                                          std::int64_t output_tokens) const = 0;
};

enum class Duty : std::uint8_t { extract, classify };

/// The strictest class that may reach a provider's models.
using ProviderReach = std::function<Privacy(std::string_view provider)>;

struct LanguageModels {
  /// Indexed by `Duty`. Null where the settings name none. They share one token budget.
  std::array<std::unique_ptr<LanguageModel>, 2> for_duty;

  [[nodiscard]] LanguageModel* operator[](Duty duty) const {
    return for_duty[std::to_underlying(duty)].get();
  }
  /// Of both duties.
  [[nodiscard]] std::vector<ModelCall> take_calls() const;
};

/// Quick: a model is loaded, or first called, by its first prompt.
[[nodiscard]] Result<LanguageModels> open_language_models(const Settings& settings, Network network,
                                                          const Effects& effects,
                                                          ProviderReach reach);

}  // namespace keepstone
