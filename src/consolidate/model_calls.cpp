#include "consolidate/model_calls.h"

#include "consolidate/step.h"

namespace keepstone {
namespace {

/// Far more than a prompt's input or an honest answer, but an endpoint can send anything.
constexpr std::size_t kLongestCallText = 16'384;

/// The texts and the numbers of a call, under their stored names.
auto texts_of_call(auto& call) {
  return std::array{std::pair("model", &call.model),     std::pair("provider", &call.provider),
                    std::pair("purpose", &call.purpose), std::pair("template", &call.template_hash),
                    std::pair("input", &call.input),     std::pair("output", &call.output),
                    std::pair("outcome", &call.outcome)};
}

auto numbers_of_call(auto& call) {
  return std::array{std::pair("input_tokens", &call.spent.input_tokens),
                    std::pair("output_tokens", &call.spent.output_tokens),
                    std::pair("remote_tokens", &call.spent.remote_tokens),
                    std::pair("milliseconds", &call.duration)};
}

std::string within_bounds(std::string_view text) {
  if (text.size() <= kLongestCallText) return well_formed(text);
  return well_formed(text.substr(0, character_start(text, kLongestCallText))) + "…";
}

Result<CallRecord> call_in(Store& store, const Event& event) {
  const Body& body = *event.body;
  CallRecord record{.run = std::string(body.field(field::kRun)),
                    .id = event.envelope.id,
                    .privacy = body.privacy};
  ModelCall& call = record.call;
  for (const auto& [name, text] : texts_of_call(call)) *text = body.field(name);
  for (const auto& [name, number] : numbers_of_call(call))
    *number = parse_integer(body.field(name)).value_or(0);
  call.spent.cost = parse_number(body.field("cost"));
  call.at = body.occurred_at.value_or(event.envelope.recorded_at);

  const std::int64_t sources = parse_integer(body.field("sources")).value_or(0);
  const Items items(store, Scope::everything());
  for (const Id& id : event.envelope.targets(RefType::derived_from)) {
    (std::ssize(record.sources) < sources ? record.sources : record.results).push_back(id);
    if (const auto row = TRY(items.at(TRY(store.log.find(id)).value_or(0))))
      record.privacy = std::min(record.privacy, row->privacy);
  }
  return record;
}

}  // namespace

Result<void> record_model_call(Store& store, Recorder& recorder, CallRecord record) {
  ModelCall& call = record.call;
  const std::optional<Privacy> privacy = TRY(class_of_sources(store, record.sources));
  bool is_whole = privacy.has_value();
  for (const Id& id : record.results)
    is_whole = is_whole && TRY(store.log.has_body(TRY(store.log.find(id)).value_or(0)));
  if (!is_whole) {
    call.input.clear();
    call.output.clear();
    record.sources.clear();
    record.results.clear();
  }

  Draft draft{.type = kModelCallEvent,
              .body = {.occurred_at = call.at,
                       .privacy = privacy.value_or(Privacy::private_),
                       .interpretation = Interpretation::inferred}};
  Body& body = draft.body;
  for (const auto& [name, text] : texts_of_call(call)) body.set(name, within_bounds(*text));
  for (const auto& [name, number] : numbers_of_call(call))
    body.set(name, *number == 0 ? "" : std::to_string(*number));
  if (call.spent.cost) body.set("cost", fmt("{}", *call.spent.cost));
  body.set(field::kRun, record.run);
  body.set("sources", std::to_string(record.sources.size()));
  for (const auto* ids : {&record.sources, &record.results}) {
    for (const Id& id : *ids) draft.refs.push_back({RefType::derived_from, id});
  }
  TRY(recorder.record(std::move(draft)));
  return {};
}

Result<void> record_unused_calls(Mind& mind, std::vector<CallRecord> records) {
  if (records.empty()) return {};
  // The run's own task may be the one that was cancelled.
  Task task;
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (CallRecord& record : records) {
      if (record.call.outcome == "ok") record.call.outcome = "unused";
      record.call.output.clear();
      TRY(record_model_call(mind.store(), recorder, std::move(record)));
    }
    return {};
  });
}

Result<std::int64_t> scan_model_calls(Store& store, Time since, Time until,
                                      const std::function<bool(CallRecord)>& visit) {
  std::int64_t erased = 0;
  for (const Position position :
       TRY(store.db.integers("SELECT position FROM envelopes WHERE type = ? ORDER BY position DESC",
                             {kModelCallEvent}))) {
    const Event event = TRY(store.log.read(position));
    if (event.envelope.recorded_at < since || event.envelope.recorded_at > until) continue;
    if (!event.body) {
      ++erased;
    } else if (!visit(TRY(call_in(store, event)))) {
      break;
    }
  }
  return erased;
}

}  // namespace keepstone
