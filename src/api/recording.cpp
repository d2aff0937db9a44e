#include "api/recording.h"

#include "access/bindings.h"
#include "access/jobs.h"
#include "access/pauses.h"
#include "api/choices.h"
#include "api/identity/admission.h"
#include "api/routing.h"
#include "harvest/agent_histories.h"
#include "harvest/capture.h"
#include "memory/embedding.h"

namespace keepstone {

Result<std::string> Recording::choose_mind() {
  const Workplace place = TRY(workplace_of(log_, task_));
  const Choices choices = TRY(load_choices(home_->path()));
  const auto chosen = choices.find(place.project);
  std::string named = chosen == choices.end() ? caller_->mind : chosen->second;
  if (chosen != choices.end() && named.empty()) return named;
  if (chosen == choices.end() &&
      (caller_->grant.minds.empty() || (!named.empty() && !caller_->may_use(named))))
    return fail(Errc::forbidden, "It has no mind to record into. Run `keepstone connect` again.");

  // Binding a folder is the owner's word on where its sessions go, whatever the agent may read.
  const std::string bound =
      TRY(Bindings::load(home_->registry()))
          .mind_of(place.folder.empty() ? caller_->folder : place.folder, place.project);
  if (named.empty()) return bound.empty() ? caller_->grant.minds.front() : bound;
  TRY(MindFiles::in({}, named));
  return !bound.empty() && TRY(is_personal(*home_, named, task_)) ? bound : named;
}

Result<void> Recording::capture() {
  TRY(check_trust_or_grant(*home_, *caller_, TrustLevel::high));
  if (mind_.empty()) mind_ = TRY(choose_mind());
  if (mind_.empty()) return {};
  Session session(*home_, mind_, Lane::writing);
  Mind& mind = *TRY(session.mind_or_new(task_));
  const std::string& who = caller_->grant.name;
  const Policy policy = TRY(Policy::load(mind));
  const auto consents = consents_to_store(*home_, policy, who);
  if (!consents && consents.error().code != Errc::paused &&
      consents.error().code != Errc::forbidden)
    return std::unexpected(consents.error());
  std::optional<Filing> filing;
  if (consents) {
    std::vector<Gap> gaps = TRY(Pauses::load(home_->registry())).gaps;
    gaps.append_range(policy.gaps());
    filing = Filing{.agent = who,
                    .consents = *consents,
                    .gaps = std::move(gaps),
                    .siblings = home_->minds_other_than(mind_)};
  }
  Captured captured = TRY(capture_log(mind, log_, filing, task_));
  if (!captured.last_reply.empty()) last_reply_ = std::move(captured.last_reply);
  if (captured.counts.added == 0) return {};
  added_ = {added_.value_or(captured.passages).first, captured.passages.last};
  home_->audit().note({home_->effects().now(), who, "hook", "record", mind_, "ok", captured.items});
  return {};
}

void Recording::take_in() {
  // Claude Code makes its log only after the first prompt.
  if (caller_->grant.permission >= Permission::write && size_on_disk(log_) > 0)
    outcome_ = capture();
}

bool Recording::awaits(std::string_view last_words) const {
  return outcome_ && !mind_.empty() && !last_reply_.contains(last_words);
}

Result<void> Recording::embed() {
  // Recall says so if there is no model.
  const Result<const Embedder*> embedder = home_->model().load(task_);
  if (!embedder) return {};
  Session session(*home_, mind_, Lane::writing);
  TRY(embed_backlog(*TRY(session.existing_mind(task_)), **embedder, task_, *added_));
  return {};
}

void Recording::finish() {
  if (added_ && outcome_) outcome_ = embed();
  if (!outcome_ && outcome_.error().code == Errc::interrupted) return;
  if (!mind_.empty() || !outcome_)
    std::ignore =
        note_run(home_->registry(), job_of(*caller_), outcome_ ? "" : outcome_.error().message);
}

}  // namespace keepstone
