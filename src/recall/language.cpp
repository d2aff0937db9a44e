#include "recall/language.h"

#include <algorithm>
#include <ranges>

#include "memory/local_state.h"

namespace keepstone {
namespace {

constexpr std::string_view kEnglish =
    " the and of to is that it you for with was have this are what my your not but they be ";
/// None of these is also a common word of English or of program code.
constexpr std::string_view kOthers =
    " der das und ist nicht ich ein eine mit für auf wir sie den zu habe meine mein"
    " le les est et une je pas pour dans avec des du nous vous que qui"
    " el los las una es por para con del está pero mi la de"
    " il che di non sono della gli não uma com você em"
    " het een van niet ik zijn och att är jag inte det og jeg ikke"
    " nie się jest że bir ve için bu yang dan tidak và không của ";

/// More stop words, too like English ones to tell a language by.
constexpr std::string_view kAlsoOthers =
    " die dem einen einem einer war waren hat haben sind wird wie wo wann warum wer welche im von"
    " bei oder aber auch er ihr mir mich un en au ce sur se lo al quel quelle où cuál dónde ";

bool is_letter_byte(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

/// Greek, Cyrillic, the scripts of Asia and Africa: but no punctuation, symbols or emoji.
bool is_other_script(char32_t c) {
  return (c >= 0x370 && c < 0x1E00) || (c >= 0x3040 && c < 0xD800);
}

}  // namespace

Language language_of(std::string_view text) {
  constexpr std::size_t kEnough = 1500;
  const std::string folded = fold_case(text.substr(0, character_start(text, kEnough)));
  std::size_t in_other_script = 0;
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t begin = at;
    if (is_other_script(next_character(folded, at))) in_other_script += at - begin;
  }
  if (3 * in_other_script > folded.size()) return Language::other;

  int english = 0;
  int other = 0;
  const auto same_sort = [](char a, char b) { return is_letter_byte(a) == is_letter_byte(b); };
  for (const auto run : folded | std::views::chunk_by(same_sort)) {
    if (!is_letter_byte(run.front())) continue;
    const std::string word = fmt(" {} ", std::string_view(run));
    if (kEnglish.contains(word)) ++english;
    if (kOthers.contains(word)) ++other;
  }
  if (std::max(english, other) < 2) return Language::unknown;
  return other > english ? Language::other : Language::english;
}

std::string without_foreign_stop_words(std::string text, Analyzer& analyzer) {
  std::vector<ByteRange> foreign;
  std::size_t english = 0;
  for (const Token& token : analyzer.tokens(text)) {
    const std::string word = fmt(" {} ", fold_case(token.range.of(text)));
    if (kOthers.contains(word) || kAlsoOthers.contains(word)) foreign.push_back(token.range);
    if (token.is_stop_word) ++english;
  }
  if (foreign.size() < 2 || foreign.size() <= english) return text;
  for (const auto [begin, end] : foreign) text.replace(begin, end - begin, end - begin, ' ');
  return text;
}

Result<bool> is_often_not_english(Store& store, PassageNumber first) {
  constexpr std::int64_t kSample = 200;
  const PassageNumber last = TRY(kLastPassage.get(store.db));
  const Items items(store, Scope::everything());
  int known = 0;
  int other = 0;
  for (PassageNumber at = first; at <= last; at += 1 + ((last - first) / kSample)) {
    const std::vector<ItemRow> rows = TRY(items.from(at, 1));
    if (rows.empty()) break;
    const Result<Item> item = items.load(rows.front());
    const Language language = item ? language_of(item->text()) : Language::unknown;
    if (language != Language::unknown) ++known;
    if (language == Language::other) ++other;
  }
  return other > 0 && 5 * other >= known;
}

}  // namespace keepstone
