#include "assistant/perception.h"

#include "assistant/wording.h"
#include "gate/sentence_ends.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// A long paste asks at its start or its end.
constexpr std::size_t kMostPerceived = 2000;
constexpr std::size_t kWordsOfAFollowUp = 9;

bool is_a_question(std::string_view sentence) {
  static const Regex opening(
      R"((?i)^(?:(?:and|but|so)\W+)?(?:(?:what|who|whom|whose|which|where|when|why|how)(?:'?s|'re|'d)?\s+(?:\w+\s+){0,3}?(?:is|are|was|were|am|do|does|did|have|has|had|can|could|should|will|would|my|our|the|about)\b|(?:what|who|where|when)'?s\b|(?:am|is|are|was|were|do|does|did|have|has|had|should|will|can|could)(?:n'?t)?\s+(?:i|we|you|my|our|it|there|he|she|they)\b|(?:tell|remind)\s+me\s+(?:again\s+)?(?:what|who|where|when|why|how|which|of|about|my|our|the)\b))");
  return sentence.ends_with('?') || sentence.ends_with("？") ||
         has_match(opening, without_courtesies(sentence));
}

bool only_memory_answers(std::string_view question) {
  static const Regex advice(
      R"((?i)\b(?:how (?:do|can|could|should|would|might) (?:i|we)|(?:should|could|shall|can) (?:i|we)|(?:can|could|would|will) you (?:help|write|make|explain|suggest|draft|give|fix|correct|check|improve|translate)|^do (?:i|we) (?:need|have to)|do (?:i|we) (?:do (?:if|when|about)|find|get to)|wrong with|why (?:is|are|does|do|won't|isn't|doesn't|can't) my|any (?:tips|ideas|advice|suggestions)|suggest|recommend|what do you think|what if)\b)");
  static const Regex personal(
      R"((?i)\b(?:my|our|mine|(?:am|was|were|do|did|have|had|are|will)(?:n'?t)? (?:i|we)|(?:what|where|when|who|why|how|which \w+) (?:i|we)|(?:do|can) you (?:remember|recall)|about me|did you|have you)\b)");
  static const Regex taste(R"((?i)\bhow do i (?:usually|normally|like|prefer|take my)\b)");
  return has_match(personal, question) &&
         (!has_match(advice, question) || has_match(taste, question));
}

Feeling feeling_in(std::string_view text) {
  static const Regex upset(
      R"((?i)\b(?:ugh|damn|annoy\w*|frustrat\w*|angry|furious|upset|sad|awful|terrible|hate|worried|anxious|scared|stressed|exhausted|miserable|useless)\b)");
  static const Regex hurried(R"((?i)\b(?:urgent\w*|asap|hurry|right now|quickly|in a rush)\b)");
  static const Regex glad(
      R"((?i)\b(?:thanks|thank you|great|wonderful|lovely|excited|happy|delighted|yay|brilliant)\b)");
  if (has_match(upset, text)) return Feeling::upset;
  if (has_match(hurried, text)) return Feeling::hurried;
  return has_match(glad, text) ? Feeling::glad : Feeling::even;
}

Intent intent_of(std::string_view text, bool asks) {
  static const Regex small_talk(
      R"((?i)^(?:(?:hi|hello|hey|yo|there|good (?:morning|afternoon|evening|night)|morning|thanks|thank you|a lot|so much|cheers|ok|okay|cool|nice|great|lol|ha(?:ha)*|bye|goodbye|see you|later|how are you|how's it going|what's up|doing|today|yes|yeah|no|sure|go on|please|sorry|again)\b\W*)+$)");
  static const Regex correction(
      R"((?i)^(?:no[,.!]|nope\b|wrong\b|actually\b|correction\b|(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|not (?:right|true|correct))|you(?:'re| are| were| got (?:it|that)) wrong))");
  static const Regex request(
      R"((?i)^(?:write|draft|explain|describe|summari[sz]e|translate|list|give|show|help|suggest|plan|make|compare|find|tell)\b)");
  if (has_match(small_talk, text)) return Intent::small_talk;
  if (has_match(correction, text) && !asks) return Intent::correction;
  if (asks) return Intent::question;
  return has_match(request, without_courtesies(text)) ? Intent::request : Intent::statement;
}

std::string overview_asked_in(std::string_view text) {
  static const Regex overview(
      R"((?i)\b(?:(?:tell me|you know|you remember|we know|i know|do i have) (?:\w+ )?(?:about|on)|who(?:'s| is| was)|(?:wiki|page) (?:say )?(?:about|on|for)|summari[sz]e) (?:my |the |our )?([^?.!,]{2,60}))");
  static const Regex oneself(R"((?i)\bwho am i\b)");
  if (has_match(oneself, text)) return "me";
  const auto found = overview.find(text);
  return found ? fold_case(trim(found->of(text))) : "";
}

}  // namespace

std::string_view without_courtesies(std::string_view text) {
  static const Regex courtesies(
      R"((?i)^(?:(?:hi|hey|hello|ok|okay|so|also|now|and|oh|thanks|please|pls|kindly|just|keepstone|(?:can|could|would|will) you|i(?: want| need|'d like| would like) you to|go ahead and)\b[\s,.!:]*)+)");
  text = trim(text);
  const auto found = courtesies.find(text);
  return found ? text.substr(found->end) : text;
}

Percept perceive(std::string_view whole) {
  static const Regex points_back(
      R"((?i)^(?:and|but|so|what about|how about|why\W*$)\b|\b(?:he|she|him|her|his|hers|they|them|their|it|its|that|those|there|then)\b)");
  static const Regex talk(
      R"((?i)\b(?:you (?:just )?(?:said|say|told|tell|suggest\w*|recommend\w*|wrote|gave|mention\w*|answer\w*)|i (?:just )?ask\w*|we (?:just )?(?:talk|discuss|chat|spoke|speak)\w*|(?:last|previous|earlier) (?:question|answer|message))\b)");
  static const Regex asks_politely(R"((?i)\b(?:can|could|would|will) you\b)");
  static const Regex itself(
      R"((?i)\b(?:(?:who|what) are you|your (?:name|values|boundaries)|are you (?:an? )?(?:real |actual )?(?:ai|human|person|real|robot|bot|machine)|am i (?:talking|speaking|chatting) (?:to|with))\b)");
  static const Regex commitments(
      R"((?i)\b(?:reminders?|commit(?:ments?|ted to)|promised?|to-?dos?|due|owe|on my (?:list|plate))\b)");
  static const Regex composition(
      R"((?i)^(?:write|draft|compose|translate|rewrite|rephrase|proofread|tell me a|help me (?:to )?(?:word|write|draft|phrase)|(?:fix|correct) (?:my|this|the) (?:sentence|spelling|grammar|text|paragraph))\b)");
  static const Regex and_a_deed(
      R"((?i)\b(?:and|then) (?:send|post|e-?mail|publish|submit|save)\b)");
  static const Regex abilities(
      R"((?i)^what (?:(?:else )?can you do|tools do you have|are you able to do)(?: for me)?\W*$)");
  static const Regex past(
      R"((?i)\b(?:before|used? to|previous\w*|former\w*|earlier|original\w*|back then|my old|at first)\b)");
  static const Regex screen(
      R"((?i)\b(?:windows?|screen|desktop|apps?|applications?|(?:am|was) i (?:just )?(?:doing|working|looking|reading|editing|writing|watching)|i(?:'m| am| was) (?:just )?(?:doing|working|looking|reading|editing|writing|watching)|i have open|(?:this|current) (?:page|tab|site|file|document|article|video|program))\b)");
  static const Regex why(R"((?i)\b(?:why|how come)\b)");
  static const Regex has_aside(R"((?i)[,;:]\s+\S|\b(?:since|because|now that|given that)\b)");

  const std::string text = straighten_punctuation(std::string(
      trim(whole.substr(0, character_start(whole, std::min(whole.size(), kMostPerceived))))));
  const std::vector<Word> words = words_of(text);
  Percept percept{.feeling = feeling_in(text), .names = names_in(words)};
  bool asks = trim(whole).ends_with('?');
  bool only_asks = whole.size() <= kMostPerceived;
  bool brings_figures = false;
  for (const ByteRange range : split_sentences(text)) {
    const std::string_view sentence = range.of(text);
    const bool is_question = is_a_question(sentence);
    asks = asks || is_question;
    brings_figures = brings_figures || (!is_question && std::ranges::any_of(sentence, is_digit));
    percept.asks_memory = percept.asks_memory || (is_question && only_memory_answers(sentence));
    only_asks = only_asks && is_question && !has_match(has_aside, without_courtesies(sentence));
  }
  percept.intent = intent_of(text, asks);
  percept.is_echo = only_asks || percept.intent == Intent::small_talk;
  if (percept.intent != Intent::question && percept.intent != Intent::request) {
    percept.asks_memory = false;
    return percept;
  }
  percept.is_about_the_assistant = has_match(itself, text);
  // "My flight is at 5 and takes 3 hours. When do I land?" brings its own evidence.
  percept.asks_memory = percept.asks_memory && !percept.is_about_the_assistant && !brings_figures;
  percept.refers_back = words.size() <= kWordsOfAFollowUp && has_match(points_back, text);
  percept.is_about_the_talk = has_match(talk, text) && !has_match(asks_politely, text);
  percept.is_about_commitments = has_match(commitments, text);
  percept.is_about_the_screen = has_match(screen, text);
  percept.composes =
      has_match(composition, without_courtesies(text)) && !has_match(and_a_deed, text);
  percept.asks_for_abilities = has_match(abilities, without_courtesies(text));
  percept.is_about_the_past = has_match(past, text);
  percept.asks_why = has_match(why, text);
  percept.overview_of = overview_asked_in(text);
  return percept;
}

}  // namespace keepstone
