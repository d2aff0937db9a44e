#include "consolidate/estimate.h"

#include "base/chunks.h"
#include "consolidate/distiller.h"

namespace keepstone {

Result<Estimate> estimate_consolidation(Mind& mind, const ConsolidationWork& work, Task& task) {
  constexpr std::int64_t kSample = 200;
  // Rough, for two cores. A fact is embedded, compared and, if a model wrote it, judged.
  constexpr double kSecondsAnEpisode = 0.0005;
  constexpr double kSecondsAFact = 0.015;
  constexpr double kSecondsToJudge = 0.05;
  constexpr std::int64_t kTokensOfInstructions = 400;
  constexpr std::int64_t kTokensAFact = 25;
  constexpr std::size_t kMostBytesSent = 3000;

  const std::vector<ItemRow> rows = TRY(episodes_to_read(mind, work));
  const Transaction snapshot = TRY(mind.read());
  std::vector<ItemRow> sample;
  for (const auto stretch :
       chunks_of(rows, static_cast<std::size_t>(std::ssize(rows) / kSample) + 1))
    sample.push_back(stretch.front());
  std::int64_t facts = 0;
  std::int64_t input_tokens = 0;
  for (const Item& episode : TRY(Items(mind.store(), Scope::automatic()).load_all(sample, task))) {
    if (!why_not_read(episode).empty()) continue;
    const std::int64_t found = std::ssize(
        propose_quotes({std::string(speaker_of(episode.body)), std::string(episode.text())})
            .claims);
    facts += found;
    if (found > 0)
      input_tokens +=
          kTokensOfInstructions +
          static_cast<std::int64_t>(std::min(episode.text().size(), kMostBytesSent) / 2);
  }
  const auto scaled = [&](std::int64_t count) {
    return sample.empty() ? 0 : count * std::ssize(rows) / std::ssize(sample);
  };
  Estimate estimate{std::ssize(rows),
                    (kSecondsAnEpisode * static_cast<double>(rows.size())) +
                        (kSecondsAFact * static_cast<double>(scaled(facts))),
                    {.cost = 0}};
  if (const LanguageModel* model = work.models[Duty::extract]) {
    const auto [seconds, spending] =
        model->forecast(scaled(input_tokens), scaled(facts) * kTokensAFact);
    estimate.seconds += seconds + (kSecondsToJudge * static_cast<double>(scaled(facts)));
    estimate.spending = spending;
  }
  return estimate;
}

}  // namespace keepstone
