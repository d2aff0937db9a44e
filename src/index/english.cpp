#include "index/english.h"

#include <ranges>

#include "base/text_map.h"

namespace keepstone {
namespace {

constexpr std::string_view kStopWords =
    "a about after again all also am an and any are as at be because been before being both but"
    " by can could d did do does doing during each for from had has have having he her here hers"
    " herself him himself his how i if in into is it its itself just ll m me might more most my"
    " myself of on or other our ours re s she should so some such t than that the their theirs"
    " them themselves then there these they this those to too ve very was we were what when where"
    " which while who whom whose why will with would you your yours yourself";

constexpr std::string_view kIrregular =
    "become became|begin began begun|break broke broken|bring brought|build built|buy bought|"
    "catch caught|child children|choose chose chosen|come came|deal dealt|dig dug|draw drew drawn|"
    "drink drank|drive drove driven|eat ate eaten|fall fell fallen|feed fed|feel felt|fight fought|"
    "find found|fly flew flown|foot feet|forget forgot forgotten|freeze froze frozen|"
    "get got gotten|give gave given|go went gone goes|grow grew grown|hang hung|hear heard|"
    "hide hid hidden|hold held|keep kept|knife knives|know knew known|learn learnt|lend lent|"
    "lose lost|make made|man men|mean meant|meet met|mouse mice|pay paid|ride rode ridden|run ran|"
    "say said|see saw seen|seek sought|sell sold|send sent|shelf shelves|show shown|sing sang sung|"
    "sleep slept|speak spoke spoken|spend spent|stand stood|steal stole stolen|swim swam|"
    "take took taken|teach taught|tell told|think thought|throw threw thrown|tooth teeth|"
    "understand understood|wake woke|wear wore worn|wife wives|win won|woman women|"
    "write wrote written";

/// Each word of each group, with the first of its group.
TextMap<std::string_view> grouped(std::string_view groups) {
  TextMap<std::string_view> words;
  for (const auto range : std::views::split(groups, '|')) {
    const std::string_view group(range);
    for (const auto word : std::views::split(group, ' '))
      words.emplace(std::string_view(word), group.substr(0, group.find(' ')));
  }
  return words;
}

}  // namespace

bool is_stop_word(std::string_view word) {
  static const auto words = grouped(kStopWords);
  return words.contains(word);
}

bool is_first_person(std::string_view word) {
  return word == "i" || word == "my" || word == "mine" || word == "we" || word == "our";
}

std::string_view regular_form(std::string_view word) {
  static const auto forms = grouped(kIrregular);
  const auto found = forms.find(word);
  return found == forms.end() ? word : found->second;
}

}  // namespace keepstone
