#include "recall/cues.h"

#include <algorithm>
#include <cmath>

namespace keepstone {
namespace {

/// For a speaker who might be meant, as Jonas is in "What did Mira tell Jonas?"
constexpr float kMaybe = 0.4F;

float one_if(bool holds) { return holds ? 1.F : 0.F; }

float speaker_match(const Query& query, const Card& card) {
  // A note or a stated fact has no speaker, and must not lose to a message for that.
  if (card.row.kind != Kind::message && card.row.kind != Kind::tool && card.speaker == 0)
    return one_if(!query.speakers.empty() || query.about == Role::user);
  if (query.speakers.empty()) {
    const Role role = card.row.kind == Kind::fact ? Role::user : card.role;
    // One of several named people may or may not be the person asking.
    const float surely = card.speaker != 0 && role == Role::user ? kMaybe : 1;
    return surely * one_if(query.about != Role::other && query.about == role);
  }
  if (query.speakers.front().term == card.speaker) return 1;
  return kMaybe *
         one_if(std::ranges::contains(query.speakers, card.speaker, &Query::Speaker::term));
}

void weigh_period(const Period& asked, const Card& card, bool looks_back, Signals& signals) {
  const auto raise = [&](Signal signal, float value) {
    signals[signal] = std::max(signals[signal], value);
  };
  if (const Traits& traits = card.traits; traits.mentioned_days > 0) {
    const Period period = asked.nearest_to(traits.mentioned_first);
    raise(Signal::speaks_of_then,
          one_if(traits.mentioned_first <= period.last &&
                 traits.mentioned_first + traits.mentioned_days > period.first));
  }
  if (!card.occurred_at || !looks_back) return;
  const Day said = day_of(*card.occurred_at);
  const Period period = asked.nearest_to(said);
  raise(Signal::said_then, one_if(said >= period.first && said <= period.last));
  if (said > period.last)
    raise(Signal::said_soon_after,
          std::exp(static_cast<float>(period.last + 1 - said) / kDaysToTell));
}

}  // namespace

void weigh_cues(const Query& query, const Card& card, Signals& signals) {
  const Traits& traits = card.traits;
  // A long text has names in it whatever it is about.
  constexpr std::uint8_t kMostNames = 3;
  const float names = std::log1p(static_cast<float>(std::min(traits.names, kMostNames)));
  signals[Signal::speaker] = speaker_match(query, card);
  signals[Signal::speaker_on_self] =
      signals[Signal::speaker] * one_if(traits.has(Cue::first_person));
  signals[Signal::dated] = one_if(traits.mentioned_days > 0);
  signals[Signal::names] = names;
  signals[Signal::asking] = static_cast<float>(traits.asking) / UINT8_MAX;
  signals[Signal::gives_time] = one_if(query.wants_time && traits.has(Cue::time));
  signals[Signal::gives_amount] = one_if(query.wants_amount && traits.has(Cue::number));
  signals[Signal::gives_name] = query.wants_name ? names : 0;
  for (const Period& period : query.periods) weigh_period(period, card, query.looks_back, signals);
}

}  // namespace keepstone
