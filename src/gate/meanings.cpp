#include "gate/meanings.h"

#include <algorithm>
#include <ranges>

#include "base/text_map.h"

namespace keepstone {
namespace {

constexpr std::string_view kSynonyms =
    "child kid|mother mom mommy mummy mama|father dad daddy papa|grandmother grandma granny gran "
    "nan|grandfather grandpa grandad granddad|colleague coworker|boss supervisor|"
    "roommate flatmate housemate|dog puppy pup|cat kitten|doctor gp physician|aunt auntie|"
    "husband hubby|buy purchase|like enjoy love adore fond fan|dislike hate detest loathe|"
    "start begin|finish complete|move relocate|live reside|fix repair mend|apartment flat|"
    "bike bicycle|film movie|holiday vacation|university uni college|phone smartphone mobile|"
    "photo picture pic photograph|tv television|big large huge|small little tiny|sick ill unwell|"
    "afraid scared fear terrified frightened|tired exhausted|happy glad pleased|sad upset unhappy|"
    "angry mad furious|talk speak chat|choose pick|get receive|lend loan|job position|"
    "dollar buck usd|pound quid gbp lb lbs|euro eur|kilometre kilometer km|kilogram kilo kg|"
    "milligram mg|millilitre milliliter ml|litre liter|metre meter|minute min|hour hr|week "
    "weekly|month monthly|year yearly annual annually|"
    "day daily|exam test|home house|shop store|wife spouse|die death|marry marriage";

constexpr std::string_view kRivals =
    "dollar pound euro yen franc rupee percent|kilometre mile metre|kilogram pound gram stone|"
    "minute hour day week month year|morning afternoon evening night|breakfast lunch dinner|"
    "mother father sister brother son daughter husband aunt uncle cousin niece nephew grandmother "
    "grandfather boyfriend girlfriend friend colleague boss neighbor roommate landlord|"
    "wife sister mother daughter girlfriend husband friend|dog cat rabbit horse hamster parrot|"
    "red blue green yellow black white grey brown pink purple|north south east west|"
    "older younger|oldest youngest|buy rent borrow|win lose|pass fail|accept reject|"
    "increase decrease|early late|cheap expensive|like dislike|boy girl|first second last|"
    "car bike bus train plane|tea coffee|vegan vegetarian|live go|live visit|live travel|work "
    "visit|"
    "leave land|leave arrive|gain lose|start finish|open close|hire fire|go cancel|go miss|teach "
    "study|wide deep high long|milligram millilitre gram litre|weekday weekend";

constexpr std::string_view kConverses =
    "lend borrow|buy sell|give get|send get|teach learn|win lose|beat lose|pay get";

constexpr std::string_view kMutual =
    "meet marry date talk argue divorce engage break friend go come play be see share agree";

constexpr std::string_view kDenials =
    "avoid dislike skip miss cancel lack stop end leave drop ditch lose sell break forget refuse "
    "reject fail ban allergic intolerant free rarely seldom too out off instead still yet nope nah "
    "vegan vegetarian sober single alone dunno idk doubt wrong bad only zero";

/// The words before the colon need one of those after it, or one of themselves.
constexpr std::string_view kStrengths =
    "always constantly:every never forever whenever all daily|"
    "every each daily weekly:always all per everyday mondays tuesdays wednesdays thursdays fridays "
    "saturdays sundays weekends weekdays mornings evenings nights monthly yearly annual once twice "
    "times|often usually regularly frequently habitually:always every each most mostly normally "
    "typically generally lot daily weekly tend times twice mondays tuesdays wednesdays thursdays "
    "fridays saturdays sundays weekends mornings evenings|"
    "never:not no nothing nobody none|only exclusively solely:just nothing alone but except|"
    "all everyone everybody everything:every both whole entire each always|"
    "favorite favourite:best most fave fav nothing|"
    "expert professional professionally:pro living career job specialist|"
    "terrified phobia:scared afraid fear petrified|obsessed addicted passionate:love adore crazy "
    "hooked passion|"
    "least:minimum more over plus|fluent fluently:native bilingual|definitely certainly:sure "
    "certain absolutely|"
    "severe severely seriously extremely:very really terribly so badly bad serious deathly super";

/// For each stem, the groups that it is in.
class Groups {
 public:
  explicit Groups(std::string_view groups) {
    std::size_t number = 0;
    for (const auto group : std::views::split(groups, '|')) {
      for (const auto word : std::views::split(std::string_view(group), ' '))
        groups_[meaning_of({.stem = stem_of(std::string_view(word))})].push_back(number);
      ++number;
    }
  }

  [[nodiscard]] bool has(std::string_view a) const { return groups_.contains(a); }

  [[nodiscard]] bool join(std::string_view a, std::string_view b) const {
    const auto first = groups_.find(a);
    if (first == groups_.end() || a == b) return false;
    const auto second = groups_.find(b);
    return second != groups_.end() &&
           std::ranges::find_first_of(first->second, second->second) != first->second.end();
  }

 private:
  TextMap<std::vector<std::size_t>> groups_;
};

}  // namespace

std::string meaning_of(const Word& word) {
  static const auto synonyms = [] {
    TextMap<std::string> firsts;
    for (const auto range : std::views::split(kSynonyms, '|')) {
      const std::string_view group(range);
      for (const auto each : std::views::split(group, ' '))
        firsts.emplace(stem_of(std::string_view(each)), stem_of(group.substr(0, group.find(' '))));
    }
    return firsts;
  }();
  const auto found = synonyms.find(word.stem);
  return found == synonyms.end() ? word.stem : found->second;
}

bool are_alike(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto [shorter, longer] = std::minmax({a.size(), b.size()});
  return shared >= 5 && shared + 1 >= shorter && shared + 3 >= longer &&
         starts_with_ascii_letter(a);
}

bool are_rivals(std::string_view a, std::string_view b) {
  static const Groups groups(kRivals);
  return groups.join(a, b);
}

bool are_converse(std::string_view a, std::string_view b) {
  static const Groups groups(kConverses);
  return groups.join(a, b);
}

bool is_mutual(std::string_view meaning) {
  static const Groups groups(kMutual);
  return groups.has(meaning);
}

bool implies_denial(std::string_view meaning) {
  static const Groups groups(kDenials);
  return groups.has(meaning);
}

std::string_view words_as_strong_as(std::string_view word) {
  static const auto enough = [] {
    TextMap<std::string> lists;
    for (const auto range : std::views::split(kStrengths, '|')) {
      const std::string_view group(range);
      std::string all(group);
      std::ranges::replace(all, ':', ' ');
      for (const auto strong : std::views::split(group.substr(0, group.find(':')), ' '))
        lists.emplace(std::string_view(strong), all);
    }
    return lists;
  }();
  const auto found = enough.find(word);
  return found == enough.end() ? std::string_view() : found->second;
}

}  // namespace keepstone
