#include "gate/evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "base/regex.h"
#include "gate/meanings.h"
#include "gate/sentence_ends.h"
#include "gate/small_talk.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

/// The lines with most of the claim's rarer words, each with its neighbours.
std::vector<Line> lines_near(std::string_view claim, std::span<const Line> lines) {
  constexpr std::size_t kFewEnough = 60;
  constexpr std::size_t kBest = 10;
  constexpr std::size_t kAround = 2;
  if (lines.size() <= kFewEnough) return {lines.begin(), lines.end()};
  std::vector<std::string> folded;
  for (const Line& line : lines) folded.push_back(fold_accents(line.speaker + ' ' + line.text));
  std::vector<float> weights(lines.size());
  for (const Word& word : words_of(claim)) {
    if (is_function_word(word.text)) continue;
    const std::string_view start = std::string_view(word.stem).substr(0, 5);
    const auto has_it = [&](const std::string& text) {
      return text.contains(start) || text.contains(word.text);
    };
    const auto count = static_cast<float>(std::ranges::count_if(folded, has_it));
    for (std::size_t i = 0; i < lines.size(); ++i)
      weights[i] += has_it(folded[i]) ? 1 / std::sqrt(count) : 0;
  }
  std::vector<std::size_t> order(lines.size());
  std::ranges::iota(order, 0UZ);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return weights[i]; });
  order.resize(kBest);
  std::vector<Line> near;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (std::ranges::any_of(order, [&](auto best) { return i + kAround - best <= 2 * kAround; }))
      near.push_back(lines[i]);
  }
  return near;
}

std::string name_for_owner(std::string_view claim, std::span<const Line> lines) {
  for (const char* name : {"Alex", "Robin", "Jordan", "Casey", "Morgan"}) {
    const auto has_it = [&](const Line& line) {
      return line.speaker.contains(name) || line.text.contains(name);
    };
    if (!claim.contains(name) && std::ranges::none_of(lines, has_it)) return name;
  }
  return "Quillon";
}

std::string with_name(std::string text, const Regex& the_user, std::string_view name) {
  for (const auto [begin, end] : the_user.find_all(text) | std::views::reverse)
    text.replace(begin, end - begin, name);
  return text;
}

/// "The flight is at 7" and "9" make "The flight is at 9". Nothing if it is not clear what goes.
std::optional<std::string> corrected(std::string text, std::string_view correction) {
  const std::vector<Word> old_words = words_of(text);
  std::vector<Word> new_words = words_of(correction);
  new_words.erase(std::ranges::find(new_words, "not", &Word::text), new_words.end());
  if (old_words.empty() || new_words.empty()) return std::nullopt;
  const auto span_of = [](std::span<const Word> words, std::size_t first, std::size_t end) {
    return ByteRange{words[first].range.begin, words[end - 1].range.end};
  };
  const auto put = [&](ByteRange place, ByteRange from) {
    return text.replace(place.begin, place.end - place.begin, from.of(correction));
  };
  const std::vector<Value> old_values = values_in(old_words);
  if (const std::vector<Value> values = values_in(new_words); !values.empty()) {
    const auto rival = std::ranges::find_last(old_values, values.front().kind, &Value::kind);
    if (rival.empty() || values.size() > 1) return std::nullopt;
    return put(span_of(old_words, rival.front().first, rival.front().end),
               span_of(new_words, values.front().first, values.front().end));
  }
  constexpr std::size_t kLongestPatch = 3;
  const Word& last = new_words.back();
  if (new_words.size() > kLongestPatch || is_function_word(last.text)) return std::nullopt;
  const auto rival = std::ranges::find_last_if(old_words, [&](const Word& word) {
    return last.is_capitalised ? word.is_name : are_rivals(meaning_of(word), meaning_of(last));
  });
  return put(rival.empty() ? old_words.back().range : rival.front().range, last.range);
}

void put_in_corrections(std::vector<Line>& lines) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->stance != Stance::retracted) continue;
    const auto next = std::ranges::find(line + 1, lines.end(), line->speaker, &Line::speaker);
    const std::size_t cue = next == lines.end() ? 0 : correction_length(next->text);
    if (cue == 0) continue;
    if (auto text = corrected(line->text, std::string_view(next->text).substr(cue))) {
      line->text = std::move(*text);
      line->stance = Stance::statement;
    }
  }
}

/// "Mira sold her bike" as "Mira sold Mira's bike", as the source is retold, while nobody else
/// has been named.
std::string with_owner_named(std::string text, std::span<const std::string> cast) {
  const std::vector<Word> words = words_of(text);
  if (words.empty() || !std::ranges::contains(cast, meaning_of(words.front()))) return text;
  const auto other = std::ranges::find_if(words.begin() + 1, words.end(), [](const Word& word) {
    return word.is_name || is_person_word(word.text) ||
           is_among(word.text, "someone somebody man woman");
  });
  const std::string owner = fmt("{}'s", words.front().range.of(text));
  for (auto i = static_cast<std::size_t>(other - words.begin()); i-- > 1;) {
    if (is_among(words[i].text, "his her") && i + 1 < words.size() && words[i + 1].after == 0 &&
        !is_function_word(words[i + 1].text))
      text.replace(words[i].range.begin, words[i].range.end - words[i].range.begin, owner);
  }
  return text;
}

void change_moods(Line& line, Moods added, Moods removed) {
  for (Term& term : line.reading.terms)
    term.moods = static_cast<Moods>((term.moods & ~removed) | added);
}

/// Links a question, or an offer, to the first thing that the next speaker says.
void link_reply(std::vector<Line>& lines, std::size_t asked) {
  static const Regex yes(
      R"((?i)^\W*(?:(?:oh|well|haha|lol)\W+)?(?:yes|yeah|yea|yep|yup|sure|of course|ok|okay|absolutely|definitely|correct|right|exactly|indeed|no problem|will do|that's right|i (?:do|am|did|have|will)(?:[.,!]|$))(?:\W|$))");
  static const Regex no(
      R"((?i)^\W*(?:(?:oh|well|haha|lol|sadly)\W+)?(?:no|nope|nah|never|not (?:really|yet|any ?more|at all))(?:[.,!]| i\b|$))");
  static const Regex open_question(R"((?i)\b(?:what|where|when|who|which|why|how|or)\b)");
  Line& line = lines[asked];
  const bool is_question = line.stance == Stance::question;
  if (!is_question && line.stance != Stance::request && !line.is_assistant) return;
  std::size_t next = asked + 1;
  while (next < lines.size() && lines[next].speaker == line.speaker) ++next;
  if (next == lines.size() || lines[next].is_assistant || lines[next].turn > line.turn + 3) return;
  line.reply = next;
  const auto asks = [](const Line& each) { return each.stance == Stance::question; };
  if (std::ranges::any_of(std::span(lines).subspan(asked + 1, next - asked - 1), asks)) return;
  if ((is_question && open_question.find(line.text)) || (line.is_assistant && !is_question)) return;
  const bool is_no = no.find(lines[next].text).has_value();
  if (!is_no && (lines[next].stance != Stance::statement || !yes.find(lines[next].text))) return;
  line.is_settled = true;
  const bool is_favour = !is_question ||
                         is_among(line.reading.text_at(0), "can could would will shall want") ||
                         line.reading.text_at(2) == "want";
  change_moods(line, (is_no ? mood::kNegated : 0) | (is_favour ? mood::kPlanned : 0),
               mood::kAsked | mood::kFromAssistant | (is_favour ? mood::kDesired : 0));
}

}  // namespace

Evidence gather_evidence(const Claim& claim, std::span<const Line> lines) {
  static const Regex the_user(R"(\b[Tt]he [Uu]ser\b|^User\b)");
  static const Regex opens_with_user(R"(^(?:The user|User)\b)");
  constexpr std::size_t kLongestLine = 4000;
  Evidence evidence{.lines = lines_near(claim.text, lines)};
  const std::string owner = name_for_owner(claim.text, evidence.lines);
  const auto named = [&](const std::string& speaker) { return speaker.empty() ? owner : speaker; };
  const auto plain = [](const std::string& name) {
    return name == "the assistant" ? std::string("assistant") : name;
  };
  for (Line& line : evidence.lines) {
    line.speaker = named(line.speaker);
    line.listener = named(line.listener);
    line.text = with_name(std::move(line.text), opens_with_user, owner);
    // The end of a sentence may undo its start.
    if (line.text.size() > kLongestLine) line.text.clear();
    if (const std::string name = meaning_of_name(plain(line.speaker));
        !std::ranges::contains(evidence.cast, name))
      evidence.cast.push_back(name);
  }
  put_in_corrections(evidence.lines);

  Scene scene{.cast = evidence.cast};
  for (Line& line : evidence.lines) {
    scene.speaker = plain(line.speaker);
    scene.listener = evidence.cast.size() == 2 ? plain(line.listener) : "";
    spell_out(line, &line == evidence.lines.data() ? nullptr : &line - 1);
    line.reading = read_sentence(line.text, line.stance, scene);
    if (line.stance == Stance::retracted) change_moods(line, mood::kUnreal, 0);
    if (line.is_assistant) change_moods(line, mood::kFromAssistant, 0);
  }
  for (std::size_t i = 0; i < evidence.lines.size(); ++i) link_reply(evidence.lines, i);

  evidence.claim_text = with_owner_named(
      in_third_person(with_name(claim.text, the_user, owner), named(claim.speaker)), evidence.cast);
  Scene of_claim{.cast = evidence.cast};
  evidence.claim = read_sentence(evidence.claim_text, Stance::statement, of_claim);
  return evidence;
}

}  // namespace keepstone
