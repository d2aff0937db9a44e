#include "gate/gate.h"

#include <algorithm>
#include <cmath>

#include "base/regex.h"
#include "gate/premises.h"
#include "gate/sentence_ends.h"

namespace keepstone {
namespace {

constexpr float kPassMark = .5F;

/// Without case, spacing, the closing stop, or an opening "Oh, and".
std::string wording_of(std::string_view sentence) {
  static const Regex wording(
      R"((?s)^(?:(?:oh|well|so|and|also|but|btw|by the way|anyway|actually|fyi|yes|yeah|yep|yup|plus|wow|haha)[,!]? |)"
      R"((?:hey|hi|hello|thanks|wow|yeah|yes)(?: \w+)?(?:[,!]| -) )*(.*?)(?:[.!, ]|。)*$)");
  const std::string folded = collapse_space(straighten_punctuation(fold_case(sentence)));
  return std::string(wording.find(folded).value_or(ByteRange{}).of(folded));
}

/// All of it, or what comes before "and I" if nothing later can take that back.
bool says_just(std::string_view sentence, std::string_view wording) {
  static const Regex goes_on(R"(^,? and i\b)");
  static const Regex undoing(R"(\b(?:if|unless|but|dream|dreamt|woke|kidding|joking|lie|lied)\b)");
  const std::string said = wording_of(sentence);
  if (!said.starts_with(wording)) return false;
  const std::string_view rest = std::string_view(said).substr(wording.size());
  return rest.empty() || (wording.contains(' ') && goes_on.find(rest) && !undoing.find(rest));
}

/// The turn in which the claimant says just this. Anybody may say what names nobody by a pronoun.
std::optional<std::size_t> turn_quoted(const Claim& claim, std::span<const Line> lines) {
  const std::string wording = wording_of(claim.text);
  const std::vector<Word> words = words_of(claim.text);
  const bool is_anybodys =
      may_be_english(claim.text) && std::ranges::none_of(words, [](const Word& word) {
        return is_among(word.text, "i me my mine myself we us our ours you your yours");
      });
  for (const Line& line : lines) {
    if (line.stance != Stance::statement || line.is_assistant || words.empty() ||
        !says_just(line.text, wording))
      continue;
    if (is_anybodys || fold_case(line.speaker) == fold_case(claim.speaker)) return line.turn;
  }
  return std::nullopt;
}

/// The model mixes up what several lines say, most of all across turns.
float cost_of_width(const Premise& premise) {
  if (!premise.is_wide) return 0;
  if (premise.is_tied) return .8F;
  return premise.turns.size() == 1 ? 1.6F : 2.F;
}

/// The model's odds, lowered for each word that the claim adds, and where it takes several lines.
/// The weights were fitted to labelled claims, in which a false claim counted twice.
float chance_of_support(const Entailment& answer, const Premise& premise) {
  const float entailed = std::clamp(answer.entailed, .001F, .999F);
  const float odds = std::log(entailed / (1 - entailed));

  const float weighed = -.1F + (.4F * odds) - (.4F * static_cast<float>(premise.lacking)) +
                        (.5F * std::log1p(static_cast<float>(premise.shared))) -
                        cost_of_width(premise);
  // Whatever the words share, the model itself must give four to one.
  return 1 / (1 + std::exp(-std::min(weighed, odds - std::log(4.F))));
}

Judgement weigh(std::span<const Premise> premises, std::span<const Entailment> answers) {
  constexpr float kSureContradiction = .9F;
  Judgement best{.reason = "The source does not say that."};
  for (std::size_t i = 0; i < premises.size(); ++i) {
    const float score = chance_of_support(answers[i], premises[i]);
    if (score <= best.score) continue;
    best.score = score;
    best.turns = premises[i].turns;
  }
  if (best.score >= kPassMark) {
    best.verdict = Verdict::supported;
    best.reason = "It follows from the source.";
  } else if (premises.front().shared > 0 && answers.front().contradicted > kSureContradiction) {
    best.verdict = Verdict::contradicted;
    best.reason = "The source says otherwise.";
    best.turns = premises.front().turns;
  }
  return best;
}

Judgement only_quotes_pass(Task& task, std::string_view cause, std::string_view reason) {
  task.notice(fmt("Only exact quotes pass the gate. {}", cause));
  return {.reason = reason};
}

Judgement cannot_read(Task& task) {
  return only_quotes_pass(task, "It can judge other wording only in English, so quote the source.",
                          "It is not an exact quote, and only English can be judged.");
}

Result<Judgement> without_model(const Error& cause, Task& task) {
  if (cause.code == Errc::interrupted) return std::unexpected(cause);
  return only_quotes_pass(task, cause.message,
                          "It is not an exact quote, and there is no model to judge it.");
}

Result<Judgement> judge_sentence(const Claim& claim, std::span<const Line> lines,
                                 EntailmentModel& model, Task& task) {
  constexpr std::size_t kLongestSentence = 1000;
  if (const auto turn = turn_quoted(claim, lines))
    return Judgement{Verdict::supported, .99F, "It is an exact quote.", {*turn}};
  if (claim.text.size() > kLongestSentence)
    return Judgement{.reason = "The sentence is too long to judge."};
  if (claim.text.ends_with('?')) return Judgement{.reason = "A question claims nothing."};
  if (!may_be_english(claim.text)) return cannot_read(task);

  const Evidence evidence = gather_evidence(claim, lines);
  const auto says_something = [&](const Term& term) {
    return term.is_content && !is_of_cast(term, evidence);
  };
  if (std::ranges::none_of(evidence.claim.terms, says_something))
    return Judgement{.reason = "The claim says nothing that could be checked."};
  const Matches matches = match_terms(evidence);
  const std::vector<Premise> premises = premises_for(evidence, matches);
  const auto is_foreign = [&](const Line& line) {
    return std::ranges::contains(premises.front().turns, line.turn) && !may_be_english(line.text) &&
           !may_be_english(premises.back().text);
  };
  if (!premises.empty() && std::ranges::any_of(evidence.lines, is_foreign))
    return cannot_read(task);
  for (const auto check : {object_to_details, object_to_sense, object_to_arrangement}) {
    const auto found = check(evidence, matches);
    if (!found) continue;
    Judgement judgement{found->verdict, found->score, found->reason};
    if (found->line != nullptr) judgement.turns = {found->line->turn};
    return judgement;
  }
  if (premises.empty()) return Judgement{.reason = "The source states nothing that bears on it."};

  const auto entailer = model.load(task);
  if (!entailer) return without_model(entailer.error(), task);
  std::vector<Inference> inferences;
  inferences.reserve(premises.size());
  for (const Premise& premise : premises) inferences.push_back({premise.text, evidence.claim_text});
  const auto answers = (*entailer)->judge(inferences, task);
  if (!answers) return without_model(model.unusable(answers.error()), task);
  return weigh(premises, *answers);
}

}  // namespace

Result<Judgement> judge_claim(const Claim& claim, std::span<const Utterance> source,
                              EntailmentModel& model, Task& task) {
  const std::vector<Line> lines = source_lines(source);
  std::optional<Judgement> weakest;
  std::vector<std::size_t> turns;
  for (const ByteRange range : split_sentences(claim.text)) {
    TRY(task.keep_going());
    Judgement judgement =
        TRY(judge_sentence({std::string(range.of(claim.text)), claim.speaker}, lines, model, task));
    if (judgement.verdict != Verdict::supported) return judgement;
    turns.append_range(judgement.turns);
    if (!weakest || judgement.score < weakest->score) weakest = std::move(judgement);
  }
  if (!weakest) return Judgement{.reason = "The claim is empty."};
  std::ranges::sort(turns);
  turns.erase(std::ranges::unique(turns).begin(), turns.end());
  weakest->turns = std::move(turns);
  return *weakest;
}

}  // namespace keepstone
