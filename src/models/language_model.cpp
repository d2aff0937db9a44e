#include "models/language_model.h"

#include "base/crypto.h"
#include "base/text.h"
#include "models/language/generator.h"

namespace keepstone {
namespace {

/// What the duties of one run share.
struct Allowance {
  ProviderReach reach;
  std::int64_t most_remote_tokens = 0;
  std::int64_t remote_tokens = 0;
};

struct Candidate {
  std::string name;
  /// Empty on this machine.
  std::string provider;
  std::optional<Price> price;
  std::shared_ptr<Generator> generator;

  void add_to(Spending& spending, const Usage& usage) const {
    spending.input_tokens += usage.input_tokens;
    spending.output_tokens += usage.output_tokens;
    const std::int64_t tokens = usage.input_tokens + usage.output_tokens;
    if (provider.empty() || tokens == 0) return;
    spending.remote_tokens += tokens;
    if (!price) spending.cost.reset();
    if (!spending.cost) return;
    *spending.cost += ((static_cast<double>(usage.input_tokens) * price->input) +
                       (static_cast<double>(usage.output_tokens) * price->output)) /
                      1e6;
  }
};

std::string template_hash_of(const Prompt& prompt) {
  std::string bytes;
  put_string(bytes, prompt.instructions);
  put_string(bytes, prompt.schema);
  for (const auto& [input, output] : prompt.examples) {
    put_string(bytes, input);
    put_string(bytes, output);
  }
  return to_hex(bytes_of(sha256({bytes})).substr(0, 8));
}

/// After a failure, `text` has what was streamed until then.
Result<void> write_answer(Generator& generator, const Prompt& prompt, std::string& text,
                          Usage& usage, Task& task) {
  if (!prompt.on_text) {
    text = TRY(generator.generate(prompt, usage, task));
    return {};
  }
  AnswerStream out(
      [&](std::string_view piece) { return prompt.on_text(piece) && !task.cancelled(); });
  Result<void> end = generator.stream(prompt, out, usage, task);
  if (end) out.close();
  text = out.text();
  if (out.is_stopped()) return fail(Errc::interrupted, "Interrupted.");
  return end;
}

class FirstThatAnswers final : public LanguageModel {
 public:
  FirstThatAnswers(std::vector<Candidate> candidates, std::shared_ptr<Allowance> allowance,
                   std::function<Time()> now)
      : candidates_(std::move(candidates)),
        allowance_(std::move(allowance)),
        now_(std::move(now)) {}

  [[nodiscard]] std::string name() const override { return candidates_.front().name; }

  Result<Completion> complete(const Prompt& prompt, Task& task) override {
    std::vector<Error> faults;
    for (const Candidate& candidate : candidates_) {
      if (task.cancelled() && prompt.on_text) return Completion{"", candidate.name, true};
      TRY(task.keep_going());
      Result<Completion> answer = ask(candidate, prompt, task);
      if (answer) {
        for (const Error& fault : faults)
          task.notice(fmt("{} answered as a fallback. {}", candidate.name, fault.message));
        return answer;
      }
      // A fallback is for a model that cannot be used, and these two are not the model's fault.
      if (answer.error().code == Errc::interrupted || answer.error().code == Errc::too_large)
        return answer;
      faults.push_back(std::move(answer.error()));
    }
    Error all{Errc::forbidden, ""};
    for (const Error& fault : faults) {
      if (all.code == Errc::forbidden) all.code = fault.code;
      all.message.append(all.message.empty() ? "" : " ").append(fault.message);
    }
    return std::unexpected(std::move(all));
  }

  std::vector<ModelCall> take_calls() override { return std::exchange(calls_, {}); }

  [[nodiscard]] Spending spent() const override { return spent_; }

  [[nodiscard]] Forecast forecast(std::int64_t input_tokens,
                                  std::int64_t output_tokens) const override {
    const Usage usage{input_tokens, output_tokens};
    Forecast forecast{candidates_.front().generator->seconds_for(usage), {.cost = 0}};
    candidates_.front().add_to(forecast.spending, usage);
    return forecast;
  }

 private:
  Result<Completion> ask(const Candidate& candidate, const Prompt& prompt, Task& task) {
    ModelCall& call = calls_.emplace_back(ModelCall{.model = candidate.name,
                                                    .provider = candidate.provider,
                                                    .purpose = std::string(prompt.purpose),
                                                    .template_hash = template_hash_of(prompt),
                                                    .spent = {.cost = 0},
                                                    .at = now_()});
    Usage usage;
    const Result<void> end =
        (candidate.provider.empty() ? Result<void>() : permit(candidate, prompt)).and_then([&] {
          call.input = prompt.input;
          return write_answer(*candidate.generator, prompt, call.output, usage, task);
        });
    call.outcome = end ? "ok" : name_of(end.error().code);
    call.duration = now_() - call.at;
    candidate.add_to(call.spent, usage);
    const std::int64_t before = spent_.remote_tokens;
    candidate.add_to(spent_, usage);
    allowance_->remote_tokens += spent_.remote_tokens - before;
    if (end) return Completion{call.output, candidate.name};
    // What a reader has seen cannot be taken back, so no other model may answer in its place.
    const Errc cause = end.error().code;
    const bool is_stopped = prompt.on_text && cause == Errc::interrupted;
    if (call.output.empty() && !is_stopped) return std::unexpected(end.error());
    if (cause != Errc::interrupted && cause != Errc::too_large)
      task.notice(fmt("The answer is unfinished. {}", end.error().message));
    return Completion{call.output, candidate.name, true};
  }

  [[nodiscard]] Result<void> permit(const Candidate& remote, const Prompt& prompt) const {
    if (prompt.privacy == Privacy::restricted) {
      return fail(Errc::forbidden,
                  "Restricted text never leaves this machine, so {} did not get it.", remote.name);
    }
    if (prompt.privacy <
        (allowance_->reach ? allowance_->reach(remote.provider) : Privacy::public_)) {
      return fail(Errc::forbidden,
                  "No consent lets {} text reach {}. `keepstone consent grant cloud --for {}` "
                  "gives it.",
                  name_of(prompt.privacy), remote.name, remote.provider);
    }
    if (guess_tokens(prompt) + prompt.most_tokens >
        allowance_->most_remote_tokens - allowance_->remote_tokens) {
      return fail(Errc::over_limit,
                  "This run's budget of {} has no room for another prompt to {}. The setting "
                  "remote_tokens_per_run raises it.",
                  counted(allowance_->most_remote_tokens, "remote token"), remote.name);
    }
    return {};
  }

  std::vector<Candidate> candidates_;
  std::shared_ptr<Allowance> allowance_;
  std::function<Time()> now_;
  Spending spent_{.cost = 0};
  std::vector<ModelCall> calls_;
};

std::optional<Price> price_of(const ModelChoice& choice, const Prices& prices) {
  for (const std::string& name : {choice.name(), choice.model}) {
    if (const auto found = prices.find(name); found != prices.end()) return found->second;
  }
  return std::nullopt;
}

std::unique_ptr<LanguageModel> with_fallbacks(std::span<const OpenModel> models,
                                              const Prices& prices,
                                              std::shared_ptr<Allowance> allowance,
                                              const Effects& effects) {
  std::vector<Candidate> candidates;
  for (const auto& [choice, generator] : models)
    candidates.push_back({choice.name(), choice.provider(), price_of(choice, prices), generator});
  return std::make_unique<FirstThatAnswers>(std::move(candidates), std::move(allowance),
                                            effects.now);
}

}  // namespace

Result<std::unique_ptr<LanguageModel>> first_that_answers(std::span<const OpenModel> models,
                                                          const Settings& settings,
                                                          const Effects& effects,
                                                          ProviderReach reach) {
  const Prices prices = TRY(parse_prices(settings.token_prices));
  return with_fallbacks(
      models, prices, std::make_shared<Allowance>(std::move(reach), settings.remote_tokens_per_run),
      effects);
}

std::vector<ModelCall> LanguageModels::take_calls() const {
  std::vector<ModelCall> calls;
  for (const Duty duty : {Duty::classify, Duty::extract}) {
    if (LanguageModel* model = (*this)[duty]) calls.append_range(model->take_calls());
  }
  return calls;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): each model keeps a copy of `network`.
Result<LanguageModels> open_language_models(const Settings& settings, Network network,
                                            const Effects& effects, ProviderReach reach) {
  const Prices prices = TRY(parse_prices(settings.token_prices));
  const auto allowance =
      std::make_shared<Allowance>(std::move(reach), settings.remote_tokens_per_run);
  const auto memory = std::make_shared<MemoryCap>(MemoryCap::from(settings));
  // A model with both duties is loaded once, and has one rate limit.
  std::map<ModelChoice, std::shared_ptr<Generator>> generators;
  LanguageModels models;
  for (const Duty duty : {Duty::extract, Duty::classify}) {
    std::vector<OpenModel> open;
    for (const ModelChoice& choice : TRY(parse_model_choices(
             duty == Duty::extract ? settings.language_model : settings.classifying_model))) {
      std::shared_ptr<Generator>& generator = generators[choice];
      if (!generator) generator = generator_for(choice, settings, memory, network, effects);
      open.push_back({choice, generator});
    }
    if (open.empty()) continue;
    models.for_duty[std::to_underlying(duty)] = with_fallbacks(open, prices, allowance, effects);
  }
  return models;
}

}  // namespace keepstone
