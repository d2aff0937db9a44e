#include "recall/query.h"

#include <algorithm>
#include <ranges>

#include "memory/groups.h"
#include "memory/items.h"
#include "recall/language.h"

namespace keepstone {
namespace {

/// A longer query is understood, and embedded, by its start. Its keywords all count.
constexpr std::size_t kLongestUnderstood = 4000;
constexpr std::size_t kMostPeriods = 4;
/// One who says a twentieth of everything is no topic.
constexpr std::int64_t kMainSpeakerShare = 20;

/// Words that ask for a memory without saying of what.
constexpr std::string_view kAboutNothing =
    "talk|talked|talking|say|said|tell|told|discuss|discussed|ask|asked|chat|chatted|mention|"
    "mentioned|happen|happened|work|worked|working|write|wrote|remind|remember|show|anything|"
    "everything|things|up|us|done|ich|wir|haben|habe|war|gemacht|gesagt|besprochen|passiert|"
    "worüber|über|gesprochen|geredet|between";

constexpr std::string_view kPleasantries =
    "hi|hello|hey|thanks|thank|ok|okay|yes|yeah|yep|no|nope|not|sure|please|good|great|nice|cool|"
    "fine|right|perfect|looks|sounds|go|ahead|continue|proceed|try|now|bye|much|lot|let";

bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::any_of(std::views::split(choices, '|'),
                             [&](auto choice) { return std::string_view(choice) == word; });
}

/// A query's words in lower case, to look for phrases in.
class Wording {
 public:
  Wording(std::string_view text, std::span<const Token> tokens) {
    for (const Token& token : tokens) spaced_.append(fold_case(token.range.of(text))).append(" ");
  }

  /// `phrases` are separated by bars.
  [[nodiscard]] bool has(std::string_view phrases) const { return count(phrases) > 0; }
  [[nodiscard]] bool opens_with(std::string_view words) const {
    return is_one_of(std::string_view(spaced_).substr(1, spaced_.find(' ', 1) - 1), words);
  }
  [[nodiscard]] int count(std::string_view phrases) const {
    int found = 0;
    for (const auto choice : std::views::split(phrases, '|')) {
      const std::string phrase = " " + std::string(std::string_view(choice)) + " ";
      for (std::size_t at = 0; (at = spaced_.find(phrase, at)) != std::string::npos; ++at) ++found;
    }
    return found;
  }

 private:
  std::string spaced_ = " ";
};

Role role_asked_about(const Wording& words) {
  const bool of_user = words.has("i|my|mine");
  // "Can you tell me where I live?" is not about the assistant.
  const bool of_assistant =
      words.count("you|your") > words.count("can you|could you|would you|will you|do you|if you");
  if (of_user == of_assistant) return Role::other;
  return of_user ? Role::user : Role::assistant;
}

void read_cues(const Wording& words, Query& query) {
  query.about = role_asked_about(words);
  query.wants_time = words.opens_with("when") ||
                     words.has(
                         "when did|when was|when is|how long|what year|which year|what month|"
                         "which month|what day|which day|what date|what time");
  query.wants_amount = words.has("how many|how much|how long|how old|how often|how far");
  query.wants_name = words.opens_with("where|who|which") || words.has("name|names|named|called");
  const Day today = day_of(query.now);
  query.looks_back = query.is_only_a_date || words.has("did|was|were|had|said|told|happened") ||
                     std::ranges::any_of(query.periods, [&](const Period& period) {
                       return period.last < today || period.is_any_year || !period.is_relative ||
                              (period.last == today && period.first < today - 6);
                     });
}

Result<void> find_speakers(Store& store, std::string_view text, std::span<const Token> tokens,
                           Query& query) {
  std::size_t copied = 0;
  bool has_other_words = false;
  std::string_view previous;
  for (const Token& token : tokens) {
    const std::string_view word = token.range.of(text);
    const std::string_view before = std::exchange(previous, word);
    if (token.is_stop_word) continue;
    // "My bills" are not Bill's, and "in May" is not May's.
    const bool is_in_lower_case = word.front() >= 'a' && word.front() <= 'z';
    const bool is_a_thing =
        is_in_lower_case && is_one_of(fold_case(before), "a|an|the|my|our|your|his|her|their");
    const bool is_a_date =
        (is_in_lower_case && token.cue == Cue::time) ||
        std::ranges::any_of(query.periods, [&](const Period& period) {
          return period.words.begin <= token.range.begin && token.range.end <= period.words.end;
        });
    const std::int64_t said =
        is_a_thing || is_a_date ? 0 : TRY(size_of_group(store, token.term, Group::speaker));
    if (said > 0 && !std::ranges::contains(query.speakers, token.term, &Query::Speaker::term))
      query.speakers.push_back({token.term, std::string(word)});
    if (said == 0 || is_in_lower_case || token.range.begin < copied ||
        said * kMainSpeakerShare < TRY(count_items(store)).items) {
      has_other_words = true;
      continue;
    }
    query.topic += ByteRange{copied, token.range.begin}.of(text);
    copied = token.range.end;
    for (const std::string_view ending : {"'s", "’s", "'", " "}) {
      if (text.substr(copied).starts_with(ending)) copied += ending.size();
    }
  }
  query.topic += text.substr(copied);
  if (!has_other_words) query.topic = text;
  return {};
}

}  // namespace

Result<Query> understand(Store& store, std::string_view text, Time now) {
  const std::string_view start = text.substr(0, character_start(text, kLongestUnderstood));
  Query query{.text = std::string(start), .now = now, .periods = periods_in(start, day_of(now))};
  // A pasted log is full of dates that nobody is asking about.
  if (query.periods.size() > kMostPeriods) query.periods.clear();
  std::string without_relative(text);
  std::string without_dates(start);
  for (const Period& period : query.periods) {
    const std::size_t length = period.words.end - period.words.begin;
    without_dates.replace(period.words.begin, length, length, ' ');
    if (period.is_relative) without_relative.replace(period.words.begin, length, length, ' ');
  }
  const bool has_no_subject =
      std::ranges::all_of(store.analyzer.tokens(without_dates), [&](const Token& token) {
        if (token.is_stop_word) return true;
        const std::string word = fold_case(token.range.of(start));
        return is_one_of(word, kAboutNothing) || is_one_of(word, kPleasantries);
      });
  query.is_only_a_date = has_no_subject && !query.periods.empty();
  query.is_small_talk = has_no_subject && query.periods.empty();
  query.terms = store.analyzer.query_terms(
      without_foreign_stop_words(std::move(without_relative), store.analyzer));
  if (query.terms.empty() || query.is_only_a_date) query.terms = store.analyzer.query_terms(text);

  const std::vector<Token> tokens = store.analyzer.tokens(start);
  read_cues(Wording(start, tokens), query);
  TRY(find_speakers(store, start, tokens, query));
  return query;
}

}  // namespace keepstone
