#include "consolidate/consolidate.h"

#include <algorithm>
#include <ranges>

#include "base/chunks.h"
#include "consolidate/aliases.h"
#include "consolidate/step.h"
#include "facts/revision.h"
#include "memory/backlog.h"
#include "memory/embedding.h"
#include "memory/succession.h"
#include "wiki/upkeep.h"

namespace keepstone {
namespace {

/// A step is what a crash can lose.
constexpr std::int64_t kEpisodesInAStep = 96;
constexpr std::int64_t kEpisodesInAStepWithModel = 8;

Spending spent_by(const LanguageModels& models) {
  Spending sum{.cost = 0};
  for (const auto& model : models.for_duty) {
    if (!model) continue;
    const Spending spent = model->spent();
    sum.input_tokens += spent.input_tokens;
    sum.output_tokens += spent.output_tokens;
    sum.remote_tokens += spent.remote_tokens;
    if (sum.cost && spent.remote_tokens > 0)
      sum.cost = spent.cost.transform([&](double cost) { return cost + *sum.cost; });
  }
  return sum;
}

/// The summaries, accepted or rejected, that were written of the same facts since the call.
Result<std::vector<Id>> summaries_from(Store& store, const CallRecord& record) {
  std::vector<Id> ids;
  for (const Position position :
       TRY(referrers(store, record.sources.front(), RefType::derived_from))) {
    const Envelope envelope = TRY(store.log.read_envelope(position));
    if ((envelope.type == kSummaryEvent || envelope.type == kRejectionEvent) &&
        envelope.recorded_at >= record.call.at &&
        std::ranges::is_permutation(envelope.targets(RefType::derived_from), record.sources))
      ids.push_back(envelope.id);
  }
  return ids;
}

class Run {
 public:
  Run(Mind& mind, const ConsolidationWork& work, Task& task)
      : mind_(mind),
        work_(work),
        task_(task),
        model_(work.models[Duty::extract]),
        done_{{.run = Id::generate(mind.effects()).text(),
               .model = model_ != nullptr ? model_->name() : "",
               .gate_model = work.judges.entailer->name(),
               .prompt_version = std::string(kPromptVersion)}},
        distiller_(work.models, work.judges, done_.record.run, task) {}

  Result<Consolidated> run() && {
    Result<Consolidated> done = read_and_write();
    // A call that was made is on record, however the run ended.
    if (const auto kept = record_unused_calls(mind_, std::move(unstored_calls_)); !kept)
      task_.notice(fmt("Some model calls are not in the audit. {}", kept.error().message));
    return done;
  }

 private:
  Result<Consolidated> read_and_write() {
    const std::vector<ItemRow> rows = TRY(episodes_to_read(mind_, work_));
    for (const auto chunk :
         chunks_of(rows, model_ != nullptr ? kEpisodesInAStepWithModel : kEpisodesInAStep)) {
      task_.report({"Consolidating", done_.read, std::ssize(rows)});
      TRY(read(chunk));
      if (obstacle_) break;
    }
    done_.compacted = TRY(compact_groups(mind_, task_));
    done_.aliases = TRY(infer_aliases(mind_, task_));
    TRY(write_pages());
    if (done_.compacted > 0 || has_revised_) TRY(embed({}));
    {
      const Transaction snapshot = TRY(mind_.read());
      done_.unread = TRY(measure_backlog(mind_.store(), Scope::automatic())).unread;
    }
    if (!obstacle_) return std::move(done_);
    const std::string state =
        fmt("{} {} read, and {} left for the next run. `--no-model` quotes them instead.",
            obstacle_->message, counted(done_.read, "episode"), with_commas(done_.unread));
    if (obstacle_->code != Errc::over_limit) return fail(obstacle_->code, "{}", state);
    task_.notice(state);
    return std::move(done_);
  }

  /// Oldest first, so that within a step a change follows what it changes.
  Result<std::vector<EpisodeToRead>> load(std::span<const ItemRow> rows) {
    const Transaction snapshot = TRY(mind_.read());
    const Items items(mind_.store(), Scope::automatic());
    std::vector<EpisodeToRead> sources;
    for (const ItemRow& listed : rows | std::views::reverse) {
      const auto row = TRY(items.at(listed.position));
      auto item = row ? TRY(items.load_if_whole(*row, task_)) : std::nullopt;
      if (!item) continue;
      distiller_.meet(speaker_of(item->body));
      sources.push_back(TRY(with_surroundings(mind_.store(), std::move(*item), task_)));
    }
    return sources;
  }

  Result<void> read(std::span<const ItemRow> rows) {
    std::vector<Distillate> distillates;
    std::ptrdiff_t calls_in_step = 0;
    for (const EpisodeToRead& source : TRY(load(rows))) {
      // The owner may have forgotten or restricted it while the model read the last part.
      const auto may_read = [&] { return model_ != nullptr ? is_as_loaded(source) : true; };
      if (!TRY(may_read())) continue;
      if (!source.older.empty()) TRY(withdraw_deleted_from(source));
      Distillate distillate;
      Result<bool> distilled = distiller_.distil(source, may_read, distillate);
      auto calls = distillate.calls | std::views::transform(&PartCall::record);
      if (distilled && !*distilled) {
        TRY(record_unused_calls(mind_, std::ranges::to<std::vector>(calls)));
        continue;
      }
      unstored_calls_.append_range(calls);
      TRY(task_.keep_going());
      if (!distilled) {
        obstacle_ = std::move(distilled.error());
        break;
      }
      calls_in_step += std::ssize(distillate.calls);
      distillates.push_back(std::move(distillate));
    }
    if (distillates.empty()) return {};
    const StoredStep step =
        TRY(store_step(mind_, std::move(distillates), next_record(), work_.judges, task_));
    unstored_calls_.erase(unstored_calls_.begin(), unstored_calls_.begin() + calls_in_step);
    done_.read += std::ssize(step.record.inputs);
    done_.record.accepted += step.record.accepted;
    done_.record.repeated += step.record.repeated;
    done_.record.rejected += step.record.rejected;
    done_.updated += step.updated;
    done_.contested += step.contested;
    return step.passages ? embed(*step.passages) : Result<void>();
  }

  Result<void> withdraw_deleted_from(const EpisodeToRead& source) {
    has_revised_ = true;
    return mind_.write(task_, [&](Recorder& recorder) -> Result<void> {
      for (const Item& older : source.older)
        TRY(withdraw_deleted(mind_.store(), recorder, older, source.item.text()));
      return {};
    });
  }

  Result<bool> is_as_loaded(const EpisodeToRead& source) {
    const Item& before = source.before ? *source.before : source.item;
    const Transaction snapshot = TRY(mind_.read());
    return TRY(class_of_sources(mind_.store(), std::array{source.item.id(), before.id()})) >=
           std::min(source.item.body.privacy, before.body.privacy);
  }

  /// With what has been spent since the last.
  RunRecord next_record() {
    const RunRecord& sum = done_.record;
    const Spending before = std::exchange(done_.record.spent, spent_by(work_.models));
    return {.run = sum.run,
            .model = sum.model,
            .gate_model = sum.gate_model,
            .prompt_version = sum.prompt_version,
            .spent = {sum.spent.input_tokens - before.input_tokens,
                      sum.spent.output_tokens - before.output_tokens,
                      sum.spent.remote_tokens - before.remote_tokens,
                      sum.spent.cost.transform(
                          [&](double cost) { return cost - before.cost.value_or(0); })}};
  }

  Result<void> embed(PassageRange range) {
    if (work_.judges.embedder == nullptr) return {};
    const Result<std::int64_t> embedded = work_.judges.embedder->load(task_).and_then(
        [&](const Embedder* embedder) { return embed_backlog(mind_, *embedder, task_, range); });
    if (embedded) return {};
    if (embedded.error().code != Errc::model_unavailable) return std::unexpected(embedded.error());
    task_.notice(fmt("Facts were compared by their keywords only. {}", embedded.error().message));
    return {};
  }

  Result<std::optional<Summary>> summarise(std::string_view title, std::span<const Item> facts) {
    if (obstacle_ || facts.empty()) return std::nullopt;
    std::vector<Claim> claims;
    std::vector<Utterance> turns;
    Rejection rejection{.privacy = Privacy::public_};
    for (const Item& fact : facts) {
      claims.push_back(work_.judges.claim_in(fact.body));
      turns.push_back({claims.back().speaker, claims.back().text});
      rejection.sources.push_back(fact.id());
      rejection.privacy = std::min(rejection.privacy, fact.body.privacy);
    }
    const Result<Proposal> proposal =
        propose_summary(title, claims, rejection.privacy, *model_, task_);
    for (ModelCall& call : work_.models.take_calls())
      unstored_calls_.push_back({std::move(call), rejection.sources, {}, done_.record.run});
    TRY(task_.keep_going());
    if (!proposal) {
      task_.notice(fmt("Some pages have no summary. {}", proposal.error().message));
      if (proposal.error().code == Errc::unreachable) obstacle_ = proposal.error();
      return std::nullopt;
    }
    Body body;
    body.set(field::kText, well_formed(proposal->claim.text));
    const bool is_flagged = scan_at_the_door(body, false).flagged > 0;
    rejection.text = body.field(field::kText);
    const Judgement judgement =
        TRY(judge_claim(proposal->claim, turns, *work_.judges.entailer, task_));
    if (judgement.verdict == Verdict::supported && !is_flagged)
      return Summary{rejection.text, proposal->model, judgement.score, rejection.sources};
    rejection.reason = is_flagged ? kReadsAsAnOrder : judgement.reason;
    rejection.model = proposal->model;
    rejection.score = judgement.score;
    stopped_summaries_.push_back(std::move(rejection));
    return std::nullopt;
  }

  Result<void> write_pages() {
    WikiWork work{work_.judges.owner_name, done_.record.run};
    if (model_ != nullptr) work.summarise = std::bind_front(&Run::summarise, this);
    TRY(record_unused_calls(mind_, std::exchange(unstored_calls_, {})));
    done_.record.pages = TRY(rewrite_pages(mind_, work, task_));
    RunRecord step = next_record();
    step.pages = done_.record.pages;
    if (step.pages == 0 && unstored_calls_.empty()) return {};
    TRY(mind_.write(task_, [&](Recorder& recorder) -> Result<void> {
      for (const Rejection& rejection : stopped_summaries_) {
        if (!TRY(class_of_sources(mind_.store(), rejection.sources))) continue;
        TRY(record_rejection(recorder, rejection, step.run));
        ++step.rejected;
      }
      done_.record.rejected += step.rejected;
      for (CallRecord call : unstored_calls_) {
        call.results = TRY(summaries_from(mind_.store(), call));
        TRY(record_model_call(mind_.store(), recorder, std::move(call)));
      }
      return record_step(recorder, step);
    }));
    unstored_calls_.clear();
    return {};
  }

  Mind& mind_;
  const ConsolidationWork& work_;
  Task& task_;
  LanguageModel* model_;
  Consolidated done_;
  Distiller distiller_;
  /// Why the model can do no more in this run.
  std::optional<Error> obstacle_;
  std::vector<Rejection> stopped_summaries_;
  /// Made, and not yet committed with what came of them.
  std::vector<CallRecord> unstored_calls_;
  bool has_revised_ = false;
};

}  // namespace

Result<std::vector<ItemRow>> episodes_to_read(Mind& mind, const ConsolidationWork& work) {
  const Transaction snapshot = TRY(mind.read());
  std::vector<ItemRow> rows = TRY(unread_episodes(mind.store(), Scope::automatic()));
  if (!work.conversation.empty()) {
    const std::vector<ItemRow> said =
        TRY(Items(mind.store(), Scope::automatic()).list({.conversation = work.conversation}));
    const auto positions =
        said | std::views::transform(&ItemRow::position) | std::ranges::to<std::set>();
    std::erase_if(rows, [&](const ItemRow& row) { return !positions.contains(row.position); });
  }
  if (work.most_episodes && std::ssize(rows) > *work.most_episodes)
    rows.resize(static_cast<std::size_t>(*work.most_episodes));
  return rows;
}

Result<Consolidated> consolidate(Mind& mind, const ConsolidationWork& work, Task& task) {
  return Run(mind, work, task).run();
}

}  // namespace keepstone
