#include "gate/vocabulary.h"

#include <algorithm>
#include <ranges>

#include "base/text_map.h"
#include "gate/words.h"
#include "index/english.h"

namespace keepstone {
namespace {

constexpr std::string_view kMoreIrregular =
    "be am is are was were been being|have has had having|do does did done|leave left|sit sat|"
    "lead led|bite bit bitten|blow blew blown|burn burnt|dream dreamt|forgive forgave forgiven|"
    "light lit|ring rang rung|rise rose risen|shake shook shaken|shoot shot|stick stuck|"
    "tear tore torn|swim swum|drink drunk|die dying|lie lying|person people|beat beaten|"
    "favorite favourite|color colour|neighbor neighbour neighbours|mom mum";

constexpr std::string_view kAuxiliaries =
    "am is are was were be been being have has had do does did will would shall should can could "
    "may might must";

constexpr std::string_view kPrepositions =
    "about above across after against along among around as at before behind below beside between "
    "by during for from in inside into near of off on onto out outside over per since through till "
    "to toward towards under until up upon via with within without down";

constexpr std::string_view kOtherFunctionWords =
    "'s us one ones nor though although whether unless cause yet even still already ever now "
    "really actually currently quite rather pretty well oh ok okay yes yeah yep yup nope hey hi "
    "hello please um uh hmm haha lol btw anyway anymore any every another something someone "
    "anything anyone else much many lot lots bit own ourselves mine longer either only indeed";

constexpr std::string_view kAdverbs =
    "also just never always often sometimes still already even ever only now once then too not "
    "almost seldom first all both kinda sorta rather much no longer maybe perhaps";

constexpr std::string_view kVerbs =
    "accept add adopt adore agree allow answer apply arrive ask attend avoid bake beat become "
    "begin believe book borrow break bring build buy call cancel care carry catch change check "
    "choose clean climb close coach collect come commute compose consider cook cost create cut "
    "cycle dance decide describe design die dislike draft draw dream drink drive drop earn eat "
    "edit employ end enjoy expect explain fail fall feed feel find finish fix fly follow forget "
    "get give go graduate grow guess hate hear help hire hit hold hope hurt imagine intend invite "
    "join keep know learn leave lend let like list listen live look lose love make manage marry "
    "mean meet mention miss move need offer open order owe own paint pass pay pick plan play "
    "practise practice prefer prepare pretend promise put quit reach read receive recommend "
    "remember remind rent reply retire return review rewrite ride run save say see seem sell send "
    "set share show sing sit skip sleep smoke speak spend stand start stay stop study suggest "
    "summarize summarise suppose swim switch take talk teach tell thank think train translate "
    "travel try turn understand use visit volunteer wait wake walk want watch wear win wish wonder "
    "work worry write";

constexpr std::string_view kPeople =
    "mother mom mommy father dad daddy parent sister brother sibling son daughter child kid baby "
    "wife husband partner spouse girlfriend boyfriend fiance fiancee ex aunt uncle cousin niece "
    "nephew grandmother grandma granny grandfather grandpa grandad grandparent grandson "
    "granddaughter friend colleague coworker boss manager neighbor roommate flatmate housemate "
    "landlord landlady tenant teacher student doctor dentist therapist client customer coach "
    "mentor classmate teammate character dog cat puppy kitten";

/// They often open a sentence.
constexpr std::string_view kOpeners =
    "sorry thanks sure right good great nice cool wow awesome fine glad happy congrats "
    "congratulations dear today tomorrow yesterday tonight last next first second two three four "
    "five six seven eight nine ten everyone everybody everything somebody people things life time "
    "money family home school music food coffee tea lunch dinner breakfast new old big small long "
    "however besides plus meanwhile otherwise instead later earlier soon lately luckily sadly "
    "back sounds true totally definitely absolutely exactly honestly apparently unfortunately "
    "whatever whenever several few less correction update note nah ah aw ugh oops user assistant "
    "word rumour rumor best bad hard way year week month day morning evening weekend summer winter "
    "spring autumn";

using WordSet = TextMap<bool>;

WordSet set_of(std::initializer_list<std::string_view> lists, bool as_stems = false) {
  WordSet words;
  for (const std::string_view list : lists) {
    for (const auto range : std::views::split(list, ' ')) {
      const std::string_view word(range);
      words.emplace(as_stems ? stem_of(word) : std::string(word), true);
    }
  }
  return words;
}

}  // namespace

std::string_view base_form(std::string_view word) {
  static const auto forms = [] {
    TextMap<std::string_view> bases;
    for (const auto range : std::views::split(kMoreIrregular, '|')) {
      const std::string_view group(range);
      for (const auto form : std::views::split(group, ' '))
        bases.emplace(std::string_view(form), group.substr(0, group.find(' ')));
    }
    return bases;
  }();
  const auto found = forms.find(word);
  return found == forms.end() ? regular_form(word) : found->second;
}

bool is_function_word(std::string_view word) {
  static const WordSet words = set_of({kAuxiliaries, kPrepositions, kOtherFunctionWords});
  return is_stop_word(word) || words.contains(word) || is_negation(word);
}

bool is_past_form(std::string_view word) {
  if (word.ends_with("ed") && word.size() > 3 && !word.ends_with("eed"))
    return !is_among(word, "hundred shed sacred naked wicked");
  if (is_among(word, "agreed freed quit")) return true;
  return base_form(word) != word && !word.ends_with("ing") &&
         !is_among(
             word,
             "am is are has does goes children feet knives men mice shelves teeth wives women "
             "people favourite colour neighbour neighbours mum bit");
}

bool is_common_word(std::string_view word) {
  static const WordSet words = set_of({kOpeners, kAdverbs});
  return words.contains(word) || is_common_verb(word) || is_person_word(word);
}

bool is_calendar_name(std::string_view word) {
  if (word.ends_with("days")) word.remove_suffix(1);
  return is_among(word,
                  "january february march april may june july august september october november "
                  "december feb apr aug sep sept oct nov dec monday tuesday wednesday thursday "
                  "friday saturday sunday");
}

bool is_abbreviation(std::string_view word) {
  return is_among(word, "mr mrs ms dr prof st vs approx g e");
}

bool is_auxiliary(std::string_view word) { return is_among(word, kAuxiliaries); }

bool is_preposition(std::string_view word) { return is_among(word, kPrepositions); }

bool is_adverb(std::string_view word) {
  return is_among(word, kAdverbs) || (word.size() > 4 && word.ends_with("ly") &&
                                      !is_among(word, "apply reply supply family july italy"));
}

bool is_common_verb(std::string_view word) {
  static const WordSet stems = set_of({kVerbs}, true);
  return stems.contains(stem_of(word));
}

bool is_person_word(std::string_view word) {
  static const WordSet words = set_of({kPeople});
  return words.contains(base_form(word)) ||
         (word.ends_with('s') && words.contains(word.substr(0, word.size() - 1)));
}

bool may_be_english(std::string_view text) {
  constexpr std::size_t kEnough = 1500;
  static const WordSet foreign =
      set_of({"der das und ist nicht ich ein eine einen mit fur auf wir sie den zu habe meine mein "
              "bin von seit sind kein keine wohne wohnt hat le les est et une je pas pour dans "
              "avec des du nous vous que qui suis elle mon au ne el los las una es por para con "
              "del esta pero mi la de en tengo tiene soy vivo vive yo un il che di sono della gli "
              "nao uma com voce em eu het een niet ik zijn och att jag inte det og jeg ikke nie "
              "sie jest ze bir icin bu yang tidak saya"});
  int english = 0;
  int other = 0;
  int unknown = 0;
  for (const Word& word : words_of(text.substr(0, character_start(text, kEnough)))) {
    if (word.is_name && !is_among(word.text, "ich je yo ik eu jag jeg mein meine nie")) continue;
    if (std::size_t at = 0; next_character(word.text, at) >= 0x370) {
      other += 2;
    } else if (foreign.contains(word.text)) {
      ++other;
    } else if (is_function_word(word.text) || is_common_word(word.text)) {
      english += is_among(word.text, "a in an am was so no me on as will also die do") ? 0 : 1;
    } else if (word.text.ends_with("ed") || word.text.ends_with("ing")) {
      ++english;
    } else if (starts_with_ascii_letter(word.text)) {
      unknown += is_ascii(word.range.of(text)) ? 1 : 3;
    }
  }
  constexpr int kTooManyUnknown = 5;
  return other <= english && (english > 0 || unknown < kTooManyUnknown);
}

}  // namespace keepstone
