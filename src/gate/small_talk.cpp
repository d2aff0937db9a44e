#include "gate/small_talk.h"

#include <algorithm>

#include "base/regex.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

void drop_courtesies(Line& line) {
  static const Regex opening(
      R"((?i)(?:^|[,!-] )((?:and )?(?:(?:(?:i'm )?(?:so )?glad|funny|since) you (?:should )?ask(?:ed)?|thanks? (?:you )?for asking|)"
      R"((?:i )?(?:have to|must|gotta) (?:say|tell you)|let me tell you|(?:as|like) i (?:said|mentioned|told you))(?:,| -) |)"
      R"((?:(?:i'm |i am )?(?:so |really )?(?:excited|happy|proud|glad|sorry|sad)|(?:i )?(?:just )?wanted) to (?:tell you|say|report|let you know)(?: that|,)? )\S)");
  static const Regex tag(R"((?i), (?:you |ya |y')know\?$)");
  static const Regex showing(R"(^(Look at|Check out) th(?:is|ese) (?:\S+ ){1,3}(?:I|we) \w)");
  if (const auto found = showing.find(line.text); found && line.stance == Stance::request) {
    line.text.replace(0, found->end,
                      line.text.substr(found->end).starts_with(" this") ? "Here is" : "Here are");
    line.stance = Stance::statement;
  }
  if (const auto found = opening.find(line.text))
    line.text.erase(found->begin, found->end - found->begin);
  if (const auto found = tag.find(line.text); found && line.stance == Stance::question) {
    line.text.replace(found->begin, found->end - found->begin, ".");
    if (const auto sentences = sentences_of(line.text); sentences.size() == 1)
      line.stance = sentences.front().stance;
  }
}

/// The model takes "Yes, Jon, my family is well" to be about Jon's.
void drop_address(Line& line) {
  static const Regex address(
      R"(^(?i:hey|hi|hello|thanks|yeah|yes|yep|oh|well|wow|sure|definitely)(,? [A-Z]\w+)[,!.])");
  const auto found = address.find(line.text);
  if (found && found->of(line.text).ends_with(' ' + line.listener))
    line.text.erase(found->begin, found->end - found->begin);
}

/// "Baked beans are cheap" and "Painting calms me" have their subjects already.
bool has_later_verb(std::span<const Word> words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i].text;
    if ((words[i].after != 0 && words[i].after != '-') ||
        is_among(word, "i we he she it they you that which who because but so when"))
      return false;
    if (is_among(word, "is are was were has can will")) return true;
    if (!words.front().text.ends_with("ing")) continue;
    if (is_among(word, "me us") || is_past_form(word) ||
        (word.ends_with('s') && is_common_verb(word)))
      return true;
  }
  return false;
}

/// What belongs before these words, if their subject was left out.
std::string_view missing_subject(std::span<const Word> words, const Line* before) {
  const auto verb = std::ranges::find_if_not(words, is_adverb, &Word::text);
  words = std::span(verb, words.end());
  if (words.size() < 2 || words[1].after != 0 || has_later_verb(words)) return {};
  const std::string& word = words.front().text;
  if (word == "been") return words[1].text.ends_with("ing") ? "I have " : "";
  if (is_among(word, "excited stoked thrilled tired exhausted worried scared swamped"))
    return "I am ";
  if (is_among(word, "love hate miss appreciate")) return "I ";
  if (is_past_form(word)) {
    const bool is_of_thing =
        is_among(word, "was were did done looked sounded seemed turned rained snowed happened") ||
        is_among(words[1].text, "me us you by");
    return is_of_thing ? "" : "I ";
  }
  // "Moving to Paris" may be the answer to "What is your dream?"
  const bool is_answer = before != nullptr && before->stance == Stance::question;
  const bool is_deed = is_common_verb(word) || is_among(word, "researching heading doing having");
  return !is_answer && word.ends_with("ing") && is_deed ? "I am " : "";
}

/// After "My brother is back", "Got a job" may be about him.
bool is_about_third_person(const Line& line) {
  return std::ranges::any_of(line.reading.clauses, [&](const Clause& clause) {
    return (clause.subject.is_person || line.reading.text_at(clause.begin) == "they") &&
           !is_among(line.reading.text_at(clause.begin), "i we you");
  });
}

/// As it was written, with a space after it. Empty if the speaker is in the sentence too.
std::string sole_subject(const Line& line) {
  const std::vector<Term>& terms = line.reading.terms;
  const Clause& clause = line.reading.clauses.front();
  const auto is_speaker = [](const Term& term) { return is_among(term.word.text, "i me we us"); };
  if (!clause.subject.is_person || clause.predicate == 0 || std::ranges::any_of(terms, is_speaker))
    return {};
  return line.text.substr(0, terms[clause.predicate - 1].word.range.end) + ' ';
}

void put_in_subject(Line& line, const Line* before) {
  static const Regex greeting(
      R"(^(?:(?i:hey|hi|hello|thanks|yeah|yes|yep|oh|well|wow|so|anyway|btw|sorry)(?:,? [A-Z]\w+)?(?:,| -) )*)");
  static const Regex then_asks(R"((?i)\w \w+ \w+, (?:so )?(?:any|what|how|do you|can you)\b)");
  if (line.stance != Stance::statement &&
      (line.stance != Stance::question || !then_asks.find(line.text)))
    return;

  const std::size_t start = greeting.find(line.text).value_or(ByteRange{}).end;
  const std::vector<Word> words = words_of(std::string_view(line.text).substr(start));
  if (words.empty() || words.front().range.begin != 0 || !is_ascii(line.text.substr(start, 1)))
    return;
  std::string subject(missing_subject(words, before));
  if (!subject.empty() && before != nullptr && is_about_third_person(*before))
    subject = subject == "I " && before->turn == line.turn ? sole_subject(*before) : "";
  if (subject.empty()) return;
  line.text.replace(start, 1, fold_case(line.text.substr(start, 1)));
  line.text.insert(start, subject);
}

}  // namespace

void spell_out(Line& line, const Line* before) {
  if (line.is_assistant || line.stance == Stance::fiction || line.stance == Stance::pasted) return;
  line.text = straighten_punctuation(line.text);
  drop_address(line);
  drop_courtesies(line);
  put_in_subject(line, before);
}

}  // namespace keepstone
