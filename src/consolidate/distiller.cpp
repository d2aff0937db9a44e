#include "consolidate/distiller.h"

#include <algorithm>
#include <cmath>

#include "facts/annotate.h"
#include "facts/remember.h"

namespace keepstone {

/// A message, or one passage of a document.
struct Distiller::Part {
  const EpisodeToRead& source;
  std::size_t offset = 0;
  TurnInContext turn;
};

namespace {

/// People misspeak, and a sentence loses something with its context: only the owner makes a fact
/// certain.
constexpr float kMostConfidence = 0.9F;
constexpr std::size_t kMostSpeakers = 32;

Utterance utterance_of(const Item& item, std::string_view text, const Judges& judges) {
  const bool is_assistant = role_of(item.body) == Role::assistant;
  return {is_assistant ? "" : judges.claim_in(item.body).speaker, std::string(text), is_assistant};
}

std::vector<ByteRange> parts_of(const Item& episode) {
  if (episode.row.kind == Kind::document) return split_passages(episode.text());
  return {{0, episode.text().size()}};
}

bool overlaps(ByteRange a, ByteRange b) { return a.begin < b.end && b.begin < a.end; }

/// Whether the claim has a word that only the turn before could have given it.
bool borrows_from_before(std::string_view claim, const TurnInContext& turn) {
  thread_local Analyzer analyzer{Tagger(Secret{})};
  const std::vector<Tag> own = analyzer.query_terms(turn.turn.speaker + " " + turn.turn.text);
  const std::vector<Tag> earlier =
      analyzer.query_terms(turn.before->speaker + " " + turn.before->text);
  return std::ranges::any_of(analyzer.query_terms(claim), [&](Tag term) {
    return std::ranges::binary_search(earlier, term) && !std::ranges::binary_search(own, term);
  });
}

Body body_of(const Proposal& proposal, const Item& episode, float score) {
  const bool is_quoted = proposal.model.empty();
  Body body{.occurred_at = episode.body.occurred_at.transform(
                [](Time time) { return time / kSecond * kSecond; }),
            .project = episode.body.project,
            .privacy = episode.body.privacy,
            .consent_policy_ids = episode.body.consent_policy_ids,
            .interpretation = is_quoted ? Interpretation::observed : Interpretation::inferred,
            .confidence =
                static_cast<std::uint16_t>(std::lround(score * kMostConfidence * Body::kCertain))};
  if (const std::string_view speaker = speaker_of(episode.body); !speaker.empty())
    body.actors.emplace_back(speaker);
  body.set(field::kText, well_formed(proposal.claim.text));
  body.set(field::kModel, proposal.model);
  body.set(field::kSource, std::string(kProvenanceNames[std::to_underlying(
                               is_quoted ? Provenance::user_stated : Provenance::agent_inferred)]));
  return body;
}

}  // namespace

void Distiller::meet(std::string_view speaker) {
  if (speaker.empty() || std::ranges::contains(speakers_, speaker)) return;
  if (speakers_.size() == kMostSpeakers) speakers_.erase(speakers_.begin());
  speakers_.emplace_back(speaker);
}

Result<std::vector<Proposal>> Distiller::paraphrase(const Part& part, Distillate& into) {
  LanguageModel* model = (*models_)[Duty::extract];
  if (model == nullptr) return std::vector<Proposal>();
  const Result<Proposals> proposals =
      is_worth_reading(part.turn, (*models_)[Duty::classify], *task_)
          .and_then([&](bool is_worth_it) {
            return is_worth_it ? propose_paraphrases(part.turn, *model, *task_) : Proposals{};
          });
  std::vector<Id> sources = {part.source.item.id()};
  if (part.turn.before) sources.push_back(part.source.before->id());
  for (ModelCall& call : models_->take_calls()) {
    into.calls.push_back(
        {{std::move(call), sources, {}, run_}, into.facts.size(), into.rejections.size()});
  }
  if (proposals) return proposals->claims;
  constexpr std::array kOfThisTurn = {Errc::forbidden, Errc::too_large, Errc::invalid_input};
  if (!std::ranges::contains(kOfThisTurn, proposals.error().code))
    return std::unexpected(proposals.error());
  task_->notice(fmt("Some turns were quoted rather than put in the model's words. {}",
                    proposals.error().message));
  return std::vector<Proposal>();
}

Result<bool> Distiller::judge(const Proposal& proposal, const Part& part, Distillate& into) {
  const Item& episode = part.source.item;
  const std::string_view words = proposal.cited.of(part.turn.turn.text);
  if (std::ranges::any_of(part.source.older,
                          [&](const Item& older) { return older.text().contains(words); }))
    return true;
  const bool has_before = part.turn.before && !proposal.model.empty();
  std::vector<Utterance> turns = {part.turn.turn};
  if (has_before) turns.insert(turns.begin(), *part.turn.before);
  Judgement judgement = TRY(judge_claim(proposal.claim, turns, *judges_->entailer, *task_));

  Draft fact{.type = name_of(Kind::fact),
             .body = body_of(proposal, episode, judgement.score),
             .refs = {{RefType::derived_from, episode.id()}}};
  if (scan_at_the_door(fact.body, false).flagged > 0)
    judgement = {Verdict::unsupported, 0, kReadsAsAnOrder};
  // What is said there becomes a fact when that turn is read, under its own speaker and date.
  if (has_before && judgement.verdict == Verdict::supported &&
      judgement.turns == std::vector<std::size_t>{0})
    judgement = {Verdict::unsupported, 0, "It rests only on the turn before."};
  const bool passes = judgement.verdict == Verdict::supported;
  if (has_before && (!passes || std::ranges::contains(judgement.turns, 0U) ||
                     borrows_from_before(proposal.claim.text, part.turn))) {
    fact.refs.push_back({RefType::derived_from, part.source.before->id()});
    fact.body.privacy = part.turn.privacy;
  }
  if (!passes) {
    into.rejections.push_back({std::string(fact.body.field(field::kText)),
                               std::string(judgement.reason), proposal.model, judgement.score,
                               Envelope{.refs = fact.refs}.targets(RefType::derived_from),
                               fact.body.privacy});
    return false;
  }
  const Claim claim{std::string(fact.body.field(field::kText)), std::string(speaker_of(fact.body))};
  const Annotation annotation = annotate(claim, speakers_);
  set_annotation(fact.body, annotation);
  fact.body.set(
      field::kImportance,
      std::string(kImportanceNames[std::to_underlying(likely_importance(claim, annotation))]));
  fact.body.set(field::kCited,
                fmt("{}-{}", part.offset + proposal.cited.begin, part.offset + proposal.cited.end));
  fact.body.set(field::kRun, run_);
  into.facts.push_back(std::move(fact));
  return true;
}

Result<bool> Distiller::distil(const EpisodeToRead& source,
                               const std::function<Result<bool>()>& may_read, Distillate& into) {
  const Item& episode = source.item;
  into.input = {episode.id(), std::string(why_not_read(episode))};
  if (source.is_in_play) into.input.why_none = "fiction";
  if (!into.input.why_none.empty()) return true;
  std::string_view why_none = source.older.empty() ? "empty" : "nothing_new";
  for (const ByteRange range : parts_of(episode)) {
    TRY(task_->keep_going());
    if (!TRY(may_read())) return false;
    Part part{
        source,
        range.begin,
        {utterance_of(episode, range.of(episode.text()), *judges_), {}, episode.body.privacy}};
    if (source.before && source.before->row.kind == Kind::message) {
      part.turn.before = utterance_of(*source.before, source.before->text(), *judges_);
      part.turn.privacy = std::min(part.turn.privacy, source.before->body.privacy);
    }
    const std::size_t first_call = into.calls.size();
    std::vector<ByteRange> covered;
    for (const Proposal& proposal : TRY(paraphrase(part, into))) {
      if (TRY(judge(proposal, part, into))) covered.push_back(proposal.cited);
    }
    const Proposals quotes = propose_quotes(part.turn.turn);
    if (!quotes.why_none.empty()) why_none = quotes.why_none;
    for (const Proposal& quote : quotes.claims) {
      if (std::ranges::none_of(covered,
                               [&](ByteRange each) { return overlaps(each, quote.cited); }))
        TRY(judge(quote, part, into));
    }
    for (PartCall& call : std::span(into.calls).subspan(first_call)) {
      call.facts = into.facts.size() - call.first_fact;
      call.rejections = into.rejections.size() - call.first_rejection;
    }
  }
  if (into.facts.empty()) into.input.why_none = into.rejections.empty() ? why_none : "rejected";
  return true;
}

}  // namespace keepstone
