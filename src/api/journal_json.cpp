#include "api/journal_json.h"

#include "api/item_json.h"

namespace keepstone {

Json to_json(const Spending& spending) {
  const std::optional<double> cost =
      spending.remote_tokens == 0 ? std::optional(0.0) : spending.cost;
  return {{"input_tokens", spending.input_tokens},
          {"output_tokens", spending.output_tokens},
          {"remote_tokens", spending.remote_tokens},
          {"cost", cost ? Json(*cost) : Json()}};
}

Json to_json(const RunRecord& run) {
  return {{"run", run.run},
          {"at", format_time(run.at)},
          {"model", run.model.empty() ? Json() : Json(run.model)},
          {"gate_model", run.gate_model},
          {"prompt_version", run.prompt_version},
          {"read", std::ssize(run.inputs)},
          {"accepted", run.accepted},
          {"repeated", run.repeated},
          {"rejected", run.rejected},
          {"pages", run.pages},
          {"spent", to_json(run.spent)},
          {"output_hash", run.output_hash}};
}

Json to_json(const Rejection& rejection) {
  return {{"id", rejection.id.text()},
          {"text", rejection.text},
          {"reason", rejection.reason},
          {"score", rejection.score},
          {"model", rejection.model.empty() ? Json() : Json(rejection.model)},
          {"sources", to_json(rejection.sources)},
          {"run", rejection.run}};
}

}  // namespace keepstone
