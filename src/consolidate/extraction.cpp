#include "consolidate/extraction.h"

#include <algorithm>
#include <set>

#include "base/json_reader.h"
#include "consolidate/prompts.h"
#include "consolidate/worth.h"
#include "gate/assertions.h"

namespace keepstone {
namespace {

/// More than a prompt asks for, as not every provider holds a model to the schema.
constexpr std::size_t kMostClaims = 12;
constexpr std::size_t kLongestClaim = 600;

/// The object in an answer, which may come with a code fence, a preamble or the model's thinking.
JsonValue object_in(std::string_view answer, JsonReader& reader) {
  constexpr std::string_view kEndOfThinking = "</think>";
  if (const std::size_t at = answer.find(kEndOfThinking);
      at != std::string_view::npos && !trim(answer).starts_with('{'))
    answer.remove_prefix(at + kEndOfThinking.size());
  const std::size_t open = answer.find('{');
  const std::size_t close = answer.rfind('}');
  if (close == std::string_view::npos || open > close) return {};
  return reader.parse(answer.substr(open, close + 1 - open)).value_or(JsonValue());
}

std::unexpected<Error> unreadable(const Completion& answer) {
  return fail(Errc::invalid_input,
              "{} did not answer with the JSON that was asked for. If this keeps happening, choose "
              "another language model.",
              answer.model);
}

/// Under a grammar, a small model pads its list with scraps such as "]". And nobody will
/// know later whom "your" meant.
bool can_stand_alone(std::string_view claim) {
  if (claim.size() > kLongestClaim) return false;
  const std::vector<Word> words = words_of(claim);
  return words.size() >= (is_ascii(claim) ? 2U : 1U) &&
         std::ranges::none_of(words, [](const Word& word) { return word.text == "your"; });
}

std::set<std::string> stems_of(std::string_view text) {
  std::set<std::string> stems;
  for (Word& word : words_of(text)) {
    if (!is_function_word(word.text)) stems.insert(std::move(word.stem));
  }
  return stems;
}

/// The sentence that shares most words with the claim, and a neighbour that has others of them. The
/// whole turn, if none shares any.
ByteRange nearest_to(std::string_view claim, std::string_view turn,
                     std::span<const Sentence> sentences) {
  std::set<std::string> wanted = stems_of(claim);
  const auto shared_with = [&](const Sentence& sentence) {
    return std::ranges::count_if(stems_of(sentence.range.of(turn)),
                                 [&](const std::string& stem) { return wanted.contains(stem); });
  };
  const auto best = std::ranges::max_element(sentences, {}, shared_with);
  if (best == sentences.end() || shared_with(*best) == 0) return {0, turn.size()};
  for (const std::string& stem : stems_of(best->range.of(turn))) wanted.erase(stem);
  ByteRange range = best->range;
  if (best != sentences.begin() && shared_with(best[-1]) > 0) range.begin = best[-1].range.begin;
  if (best + 1 != sentences.end() && shared_with(best[1]) > 0) range.end = best[1].range.end;
  return range;
}

/// What a model can make a fact of, though it could not be quoted: "For six years now."
bool may_hold_fact(const TurnInContext& context, const Sentence& sentence) {
  if (sentence.stance > Stance::wish) return false;
  const std::string_view text = sentence.range.of(context.turn.text);
  const bool is_told = sentence.stance == Stance::statement;
  if (!may_be_english(text)) return is_told;
  const TaggedText words(text);
  // A question or a wish may open with a statement, or turn to one.
  if (!is_told)
    return (words[0].is("i my we") || words.has("but i/my/we")) && may_tell_something(words);
  if (may_tell_something(words)) return true;
  const bool is_answer = context.before && trim(context.before->text).ends_with('?');
  return is_answer && worth_of(words) != Worth::small_talk && substance_of(words) > 0;
}

}  // namespace

Result<bool> is_worth_reading(const TurnInContext& turn, LanguageModel* classifier, Task& task) {
  if (turn.turn.is_assistant) return false;
  const bool has_quotes = !propose_quotes(turn.turn).claims.empty();
  const std::vector<Sentence> sentences = sentences_of(turn.turn.text);
  if (classifier == nullptr) {
    return has_quotes || std::ranges::any_of(sentences, [&](const Sentence& sentence) {
             return may_hold_fact(turn, sentence);
           });
  }
  if (!has_quotes && !std::ranges::contains(sentences, Stance::statement, &Sentence::stance))
    return false;
  const Completion answer = TRY(classifier->complete(classifying_prompt(turn), task));
  JsonReader reader;
  const JsonValue verdict = object_in(answer.text, reader)["has_facts"];
  if (verdict.type() != JsonValue::Type::boolean) return unreadable(answer);
  return verdict.is_true();
}

Result<Proposals> propose_paraphrases(const TurnInContext& turn, LanguageModel& model, Task& task) {
  const Completion answer = TRY(model.complete(extracting_prompt(turn), task));
  JsonReader reader;
  const JsonValue facts = object_in(answer.text, reader)["facts"];
  if (!facts.is_array()) return unreadable(answer);
  const std::vector<Sentence> sentences = sentences_of(turn.turn.text);
  Proposals proposals;
  for (const JsonValue& fact : facts.elements()) {
    if (!fact.is_string()) return unreadable(answer);
    std::string text = collapse_space(fact.string());
    const auto is_same = [&](const Proposal& other) { return other.claim.text == text; };
    if (!can_stand_alone(text) || std::ranges::any_of(proposals.claims, is_same)) continue;
    const ByteRange cited = nearest_to(text, turn.turn.text, sentences);
    proposals.claims.push_back(
        {.claim = {std::move(text), turn.turn.speaker}, .cited = cited, .model = answer.model});
    if (proposals.claims.size() == kMostClaims) break;
  }
  if (proposals.claims.empty()) proposals.why_none = "none_found";
  return proposals;
}

Result<Proposal> propose_summary(std::string_view title, std::span<const Claim> facts,
                                 Privacy privacy, LanguageModel& model, Task& task) {
  const Completion answer = TRY(model.complete(summarising_prompt(title, facts, privacy), task));
  JsonReader reader;
  std::string summary = collapse_space(object_in(answer.text, reader)["summary"].string());
  if (summary.empty() || summary.size() > kLongestClaim) return unreadable(answer);
  return Proposal{.claim = {.text = std::move(summary)}, .model = answer.model};
}

}  // namespace keepstone
