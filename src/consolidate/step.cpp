#include "consolidate/step.h"

#include <algorithm>
#include <ranges>

#include "facts/placement.h"

namespace keepstone {
namespace {

/// New facts are compared with each other pair by pair, so a long note is stored in several writes.
constexpr std::size_t kMostFactsAtOnce = 96;

std::vector<Id> sources_of(const Draft& fact) {
  return Envelope{.refs = fact.refs}.targets(RefType::derived_from);
}

void add_results(std::span<const std::optional<Id>> ids, CallRecord& record) {
  for (const std::optional<Id>& id : ids) {
    if (id && !std::ranges::contains(record.results, *id)) record.results.push_back(*id);
  }
}

class StepWriter {
 public:
  StepWriter(Mind& mind, const Judges& judges, Task& task)
      : mind_(mind), judges_(judges), task_(task) {}

  Result<StoredStep> store(std::vector<Distillate> distillates, RunRecord record) && {
    step_.record = std::move(record);
    std::vector<Draft> facts;
    for (Distillate& each : distillates) std::ranges::move(each.facts, std::back_inserter(facts));
    for (std::span<Draft> left = facts;;) {
      const std::span<Draft> part = left.first(std::min(left.size(), kMostFactsAtOnce));
      left = left.subspan(part.size());
      const auto bodies =
          part | std::views::transform(&Draft::body) | std::ranges::to<std::vector>();
      auto likenesses = part.empty()
                            ? std::vector<std::vector<Likeness>>()
                            : TRY(compare_facts(mind_, Scope::automatic(), bodies, judges_, task_));
      TRY(mind_.write(task_, [&](Recorder& recorder) -> Result<void> {
        std::vector<Position> written;
        for (std::size_t i = 0; i < part.size(); ++i) {
          for (Likeness& likeness : likenesses[i]) {
            if (likeness.position == 0) likeness.position = written[likeness.among_new];
          }
          written.push_back(TRY(add_fact(recorder, std::move(part[i]), likenesses[i])));
        }
        return left.empty() ? close(recorder, distillates) : Result<void>();
      }));
      if (left.empty()) return std::move(step_);
    }
  }

 private:
  /// Gives its position, or 0 if it was not stored.
  Result<Position> add_fact(Recorder& recorder, Draft fact, std::span<const Likeness> likenesses) {
    Store& store = mind_.store();
    std::optional<Id>& stored_as = fact_ids_.emplace_back();
    const std::vector<Id> sources = sources_of(fact);
    const std::optional<Privacy> privacy = TRY(class_of_sources(store, sources));
    if (!privacy) return 0;
    fact.body.privacy = std::min(fact.body.privacy, *privacy);
    const Placement placement =
        TRY(place_fact(store, Scope::automatic(), fact, likenesses, false, task_));
    for (const Item& twin : placement.twins) {
      if (!std::ranges::contains(twin.envelope.refs, fact.refs.front())) continue;
      stored_as = twin.id();
      return 0;
    }
    const bool is_repeat = !placement.twins.empty();
    fact.refs.append_range(placement.as_refs());
    fact.body.privacy = std::min(fact.body.privacy, placement.privacy);

    const Event event = TRY(recorder.record(std::move(fact)));
    stored_as = event.envelope.id;
    commitments_ += bytes_of(event.envelope.commitment);
    const ItemRow row =
        TRY(Items(store, Scope::everything()).at(event.position)).value_or(ItemRow{});
    step_.passages = {step_.passages ? step_.passages->first : row.first_passage,
                      row.first_passage + row.passages - 1};
    ++(is_repeat ? step_.record.repeated : step_.record.accepted);
    if (row.status == Status::contested) {
      ++step_.contested;
    } else if (!is_repeat && !placement.refs.empty()) {
      ++step_.updated;
    }
    return event.position;
  }

  Result<void> close(Recorder& recorder, std::vector<Distillate>& distillates) {
    std::span<const std::optional<Id>> facts = fact_ids_;
    for (Distillate& each : distillates) {
      const bool is_there =
          TRY(class_of_sources(mind_.store(), {&each.input.episode, 1})).has_value();
      if (is_there) step_.record.inputs.push_back(each.input);
      std::vector<std::optional<Id>> rejections;
      for (const Rejection& rejection : each.rejections) {
        rejections.emplace_back();
        if (!is_there || !TRY(class_of_sources(mind_.store(), rejection.sources))) continue;
        rejections.back() = TRY(record_rejection(recorder, rejection, step_.record.run));
        ++step_.record.rejected;
      }
      for (PartCall& call : each.calls) {
        add_results(facts.subspan(call.first_fact, call.facts), call.record);
        add_results(std::span(rejections).subspan(call.first_rejection, call.rejections),
                    call.record);
        TRY(record_model_call(mind_.store(), recorder, std::move(call.record)));
      }
      facts = facts.subspan(each.facts.size());
    }
    step_.record.output_hash = to_hex(bytes_of(sha256({commitments_})));
    return record_step(recorder, step_.record);
  }

  Mind& mind_;
  const Judges& judges_;
  Task& task_;
  StoredStep step_;
  std::string commitments_;
  /// For each fact so far, the event that holds its words, if any does.
  std::vector<std::optional<Id>> fact_ids_;
};

}  // namespace

Result<std::optional<Privacy>> class_of_sources(Store& store, std::span<const Id> sources) {
  const Items items(store, Scope::automatic());
  Privacy strictest = Privacy::public_;
  for (const Id& source : sources) {
    const auto row = TRY(items.at(TRY(store.log.find(source)).value_or(0)));
    if (!row) return std::nullopt;
    strictest = std::min(strictest, row->privacy);
  }
  return strictest;
}

Result<StoredStep> store_step(Mind& mind, std::vector<Distillate> distillates, RunRecord record,
                              const Judges& judges, Task& task) {
  return StepWriter(mind, judges, task).store(std::move(distillates), std::move(record));
}

}  // namespace keepstone
