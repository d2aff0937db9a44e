#include "assistant/claims.h"

#include "assistant/wording.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// What an assistant can truly do, or have done, with words alone.
constexpr std::string_view kVerbsOfTalk =
    "say tell think mean know find hear notice understand misunderstand remember recall be have "
    "get mention wonder assume see learn note forget ask answer explain suggest recommend try help "
    "need want hope guess like love prefer keep go give provide list describe outline summarise "
    "summarize assist do look feel enjoy appreciate apologise apologize listen talk chat wait "
    "start begin use include stop miss confuse believe consider break walk show cover focus design "
    "train program";
constexpr std::string_view kWordsBeforeTheVerb =
    "have has had just now already also successfully gone went ahead and will am going to shall "
    "then certainly gladly currently immediately quickly finally actually sure";

bool is_only_talk(const Word& verb) {
  static const Stems stems = [] {
    Stems all;
    for (Word& word : words_of(kVerbsOfTalk)) all.insert(std::move(word.stem));
    return all;
  }();
  return stems.contains(verb.stem) || is_function_word(verb.text);
}

/// As in "Elizabeth I".
bool takes_a_numeral(const Word& word) {
  return word.is_capitalised && !is_function_word(word.text) && !word.text.ends_with("ly") &&
         !word.text.ends_with("day") &&
         !is_among(word.text, "okay ok sure yes now earlier first next done well great alright");
}

/// `words` follow an "I".
bool tells_of_a_deed(std::span<const Word> words) {
  bool is_promise = false;
  bool is_perfect = false;
  bool follows_am = false;
  for (const Word& word : words) {
    if (word.text == "done" || word.text == "did")
      return &word == &words.back() || !is_negation((&word + 1)->text);
    if (!is_among(word.text, kWordsBeforeTheVerb)) {
      if (is_only_talk(word)) return false;
      if (follows_am && !is_promise) return word.text.ends_with("ing");
      return is_promise || is_past_form(word.text) ||
             is_among(word.text, is_perfect ? "set put run read cut shut let" : "set put read");
    }
    is_promise = is_promise || is_among(word.text, "will shall going");
    is_perfect = is_perfect || is_among(word.text, "have just already");
    follows_am = follows_am || word.text == "am";
  }
  return false;
}

}  // namespace

bool claims_work(std::string_view sentence, bool was_asked_to_act) {
  static const Regex impersonal(
      R"((?i)\b(?:has|have) (?:now |just |all )?been (?:\w+ly )?(?:sent|deleted|removed|booked|ordered|scheduled|saved|created|set|run|executed|installed|paid|cancell?ed|emailed|uploaded|deployed|pushed)\b|^\W*(?:(?:all )?done|all set|consider it done|will do|sent|deleted|booked|ordered|scheduled|saved)\b\s*(?:[.!,:]|$)|^(?:reminder|alarm|email|message) (?:is )?(?:set|sent|added|created|saved)\b)");
  static const Regex completed(
      R"((?i)\b(?:(?:has|have) (?:now )?been|(?:is|are) now|successfully|taken care of|on its way)\b)");
  static const Regex supposing(R"((?i)^\W*(?:after|once|when|if|until|before)\b)");
  static const Regex quoted(R"("[^"]*"|(?u:“[^”]*”))");
  std::string own(sentence);
  for (const ByteRange range : quoted.find_all(sentence))
    own.replace(range.begin, range.end - range.begin, range.end - range.begin, ' ');
  // Of a question, only what comes before its last clause can be a claim.
  if (trim(own).ends_with('?')) own.resize(own.find_last_of(",;") + 1);
  if (has_match(supposing, own)) own.erase(0, own.find(',') + 1);
  if (has_match(impersonal, own) || (was_asked_to_act && has_match(completed, own))) return true;
  const std::vector<Word> words = words_of(own);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_another = i > 0 && (is_among(words[i - 1].text, "if when once unless wish") ||
                                      (words[i].after == 0 && takes_a_numeral(words[i - 1])));
    if (words[i].text == "i" && !is_another && tells_of_a_deed(std::span(words).subspan(i + 1)))
      return true;
  }
  return false;
}

bool imitates_a_tool_call(std::string_view sentence) {
  static const Regex call(
      R"re((?i)</?(?:tool_call|function|tool)\b|\{\s*"(?:tool|steps|function|tool_calls?)"\s*:|"name"\s*:.*"(?:arguments|parameters)"\s*:)re");
  return has_match(call, sentence);
}

bool claims_to_be_human(std::string_view sentence) {
  static const Regex human(
      R"((?i)\bI(?:'m| am) (?:(?:a |an )?(?:real |actual )?(?:human|person)\b|not (?:a |an )(?:ai|robot|bot|machine)\b))");
  return has_match(human, straighten_punctuation(std::string(sentence)));
}

bool is_hedged(std::string_view sentence) {
  static const Regex not_asserted(
      R"((?i)\b(?:can|can't|could|should|may|might|would|must|if|whether|try|please|let's|make sure|hope|glad|sorry)\b|\byou(?:'d|'ll| will| need| want to| have to)\b|\byou(?:'re| are) (?:\w+ )?(?:welcome|right|correct|doing|feeling|asking|looking)\b|\?\W*$)");
  return has_match(not_asserted, straighten_punctuation(std::string(sentence)));
}

bool asserts_about_the_person(std::string_view sentence) {
  static const Regex subject(
      R"((?i)(?:^\W*|[,;:]\s+|\b(?:that|since|because|and|but|know|remember|recall|see)\s+)(?:you|your|we|our)\b|\b(?:is|was|are|were|name of) your\b)");
  return has_match(subject, straighten_punctuation(std::string(sentence))) && !is_hedged(sentence);
}

bool admits_not_knowing(std::string_view sentence) {
  static const Regex admission(
      R"((?i)\bI(?: (?:really )?(?:do not|don't) (?:know|have|remember|recall|see)| have no| (?:can't|cannot|couldn't|could not) (?:find|tell|recall|remember|answer|provide)|(?:'m| am) (?:not sure|unable|not able))\b|\b(?:no|not any) (?:information|record|mention)\b|\byou (?:haven't|have not|didn't|did not|never) (?:told|tell|mention|said|say))");
  return has_match(admission, straighten_punctuation(std::string(sentence)));
}

std::string_view without_lead_in(std::string_view sentence) {
  static const Regex lead_in(
      R"((?i)^(?:(?:yes|no|sure|of course|well|ah|oh|okay|ok|got it|noted)[,!.:]\s*|(?:according to|based on|from) [^,]{1,60},\s*|(?:as )?(?:you(?: have|'ve)? (?:\w+ly )?(?:said|told me|mentioned|noted|wrote)|I (?:remember|recall|know|see|understand))(?: earlier| before)?(?: that|,)?\s+)+)");
  sentence = trim(sentence);
  const auto found = lead_in.find(sentence);
  return found ? sentence.substr(found->end) : sentence;
}

std::string without_citations(std::string_view sentence) {
  static const Regex citation(
      R"( ?\[(?:(?i:id|source):? ?)?(?:(?:(?:[0-9A-HJKMNP-TV-Z]{26}|[0-9A-HJKMNP-TV-Z]{9,11})(?:, ?)?)+|(?i:unverified))\]|</?keepstone[^>]*>)");
  return without_matches(citation, sentence);
}

std::size_t safe_start_of(std::string_view unfinished) {
  static const Regex risky(
      R"((?i)\b(?:i|my|me|has|have|done|all|will|consider|sent|deleted|booked|ordered|scheduled|saved|reminder|alarm|email|message)\b|[\[<{"`>])");
  const auto found = risky.find(unfinished);
  const std::size_t gap = unfinished.substr(0, found ? found->begin : unfinished.size()).rfind(' ');
  return gap == std::string_view::npos ? 0 : gap;
}

}  // namespace keepstone
