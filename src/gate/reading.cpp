#include "gate/reading.h"

#include <algorithm>

#include "gate/meanings.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

constexpr std::string_view kPossessives = "my our your his her their its 's";
constexpr std::string_view kArticles =
    "the a an this that these those some both all most many one about neither none";
constexpr std::string_view kConjunctions =
    "and but so or because cause since as if unless when while although though after before until "
    "that whether then where once";

std::vector<Term> terms_of(std::vector<Word> words, const Scene& scene) {
  const std::string speaker = meaning_of_name(scene.speaker);
  const std::string listener = meaning_of_name(scene.listener);
  std::vector<Term> terms;
  for (Word& word : words) {
    Term term{.meaning = meaning_of(word)};
    if (word.is_capitalised && std::ranges::contains(scene.cast, term.meaning) &&
        !is_among(word.text, "a i the"))
      word.is_name = true;
    term.is_content = word.is_name || (!is_function_word(word.text) && !is_adverb(word.text));
    if (!word.is_name && is_among(word.text, "i me my mine myself we us our ours"))
      term.meaning = speaker;
    if (is_among(word.text, "you your yours yourself")) term.meaning = listener;
    term.word = std::move(word);
    terms.push_back(std::move(term));
  }
  return terms;
}

/// Finds where clauses start and who each is about.
class ClauseFinder {
 public:
  ClauseFinder(Parse& reading, Scene& scene)
      : reading_(reading), terms_(reading.terms), scene_(scene) {}

  void find() {
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      if (reading_.clauses.empty() || i > reading_.clauses.back().predicate) {
        if (auto opened = clause_starting_at(i)) reading_.clauses.push_back(std::move(*opened));
      }
      Clause& clause = reading_.clauses.back();
      Term& term = terms_[i];
      term.is_in_subject = i < clause.predicate;
      if (i == clause.begin ||
          (!term.is_in_subject && (term.word.after == ',' || at(i) == "and") && !term.is_value))
        ++phrase_;
      term.clause = reading_.clauses.size() - 1;
      term.phrase = phrase_;
      clause.end = i + 1;
      note_owner(i, clause);
      note_mention(i);
    }
  }

 private:
  [[nodiscard]] std::string_view at(std::size_t i) const { return reading_.text_at(i); }
  [[nodiscard]] bool is_name(std::size_t i) const {
    return i < terms_.size() && terms_[i].word.is_name;
  }
  [[nodiscard]] bool is_person(std::size_t i) const { return is_name(i) || is_person_word(at(i)); }
  [[nodiscard]] bool follows_mark(std::size_t i) const {
    return terms_[i].word.after != 0 && terms_[i].word.after != '-';
  }

  [[nodiscard]] bool looks_like_verb(std::size_t i) const {
    while (is_adverb(at(i)) && !is_name(i)) ++i;
    if (i >= terms_.size() || is_name(i) || terms_[i].word.after == '-') return false;
    if (is_auxiliary(at(i))) return true;
    if (is_among(at(i - 1), kPossessives) || is_among(at(i - 1), "the a an")) return false;
    return is_past_form(at(i)) || (is_common_verb(at(i)) && !at(i).ends_with("ing")) ||
           (is_person(i - 1) && terms_[i].is_content && at(i).ends_with('s') && !is_person(i));
  }

  /// Where the verb is, if a noun phrase starts at `begin` and a verb follows it.
  [[nodiscard]] std::optional<std::size_t> end_of_subject(std::size_t begin) const {
    constexpr std::size_t kLongest = 9;
    const bool is_first = reading_.clauses.empty();
    if (is_among(at(begin), "it that this there you") && looks_like_verb(begin + 1))
      return begin + 1;
    if (!is_name(begin) && !is_among(at(begin), kPossessives) && !is_among(at(begin), kArticles) &&
        !is_person_word(at(begin)) &&
        (!is_first || !terms_[begin].is_content || looks_like_verb(begin)))
      return std::nullopt;
    for (std::size_t i = begin + 1; i < std::min(terms_.size(), begin + kLongest); ++i) {
      if (follows_mark(i) && !is_name(i) && (!is_name(i - 1) || i == begin + 1)) break;
      const bool may_be_noun = !is_auxiliary(at(i)) && !is_person(i - 1) &&
                               is_among(at(i + 1), "is was are were has will");
      if (looks_like_verb(i) && !may_be_noun) return i;
      if (at(i) == "i" && at(i - 1) == "and") return is_first ? std::optional(i + 1) : std::nullopt;
      if (!terms_[i].is_content &&
          !is_among(at(i), "'s and of my mine our the her his at from in for to"))
        break;
      if (!is_first && is_among(at(i), "at from in for to")) break;
    }
    return std::nullopt;
  }

  [[nodiscard]] Subject pronoun_subject(std::size_t i) const {
    if (is_among(at(i), "he she who")) {
      if (!scene_.last_mentioned.names.empty()) return scene_.last_mentioned;
      return {.is_person = true, .other_than = meaning_of_name(scene_.speaker)};
    }
    if (!is_among(at(i), "i we you") || terms_[i].meaning.empty()) return {};
    return {.names = {terms_[i].meaning}, .is_person = true, .is_group = at(i) == "we"};
  }

  [[nodiscard]] Subject subject_between(std::size_t begin, std::size_t end) const {
    if (end == begin + 1 && !terms_[begin].is_content) return pronoun_subject(begin);
    Subject subject;
    std::size_t conjunct = 0;
    for (std::size_t i = begin; i < end; ++i) {
      if (is_preposition(at(i)) && !subject.names.empty()) break;
      if (at(i) == "and") conjunct = subject.names.size();
      if (at(i) == "'s") subject.names.resize(conjunct);
      if (!terms_[i].is_content && at(i) != "i") continue;
      subject.names.push_back(terms_[i].meaning);
      subject.is_person = is_person(i) || at(i) == "i";
    }
    return subject;
  }

  [[nodiscard]] std::optional<Clause> clause_starting_at(std::size_t i) const {
    const auto open = [&](std::size_t predicate, Subject subject) {
      return Clause{.begin = i, .predicate = predicate, .subject = std::move(subject)};
    };
    if (is_among(at(i), "i we he she they who which")) return open(i + 1, pronoun_subject(i));
    const bool is_joined = i == 0 || follows_mark(i) || is_among(at(i - 1), kConjunctions);
    const bool is_embedded =
        is_among(stem_of(at(i - 1)), "say think know hear hope wish guess believ claim") ||
        (is_among(at(i - 1), "me us") && is_among(at(i - 2), "told tells"));
    if (is_joined || is_embedded || at(i) == "you") {
      const auto end = end_of_subject(i);
      if (end && (!is_preposition(at(i - 1)) || is_among(at(i - 1), kConjunctions)))
        return open(*end, subject_between(i, *end));
    }
    if (i == 0) {
      const bool is_diary = is_past_form(at(is_adverb(at(0)) ? 1 : 0)) && !scene_.speaker.empty();
      return open(0, is_diary ? Subject{{meaning_of_name(scene_.speaker)}, true} : Subject{});
    }
    if ((is_among(at(i - 1), "but because although") && at(i) != "of") ||
        (is_joined && at(i - 1) != "that" && looks_like_verb(i)))
      return open(i, reading_.clauses.back().subject);
    return std::nullopt;
  }

  void note_owner(std::size_t i, const Clause& clause) {
    Term& term = terms_[i];
    if (follows_mark(i) || (!term.is_content && !is_among(at(i), "'s a an")) ||
        i == clause.predicate) {
      owner_.clear();
      is_given_ = is_given_ && !follows_mark(i) && i != clause.predicate &&
                  is_among(at(i), "at in of to the");
    }
    if (is_among(at(i), "named called")) owner_.clear();
    if (term.is_content) {
      term.owner = owner_;
      term.is_given = is_given_;
    }
    if (is_among(at(i), kPossessives)) {
      is_given_ = true;
      const std::size_t first = is_name(i - 1) && is_name(i - 2) ? i - 2 : i - 1;
      owner_ = at(i) == "'s" && i > 0 ? terms_[first].meaning : "";
      if (is_among(at(i), "my your")) owner_ = term.meaning;
      if (is_among(at(i), "his her") && has_mention_ && !scene_.speaker.empty() &&
          scene_.last_mentioned.names.size() == 1)
        owner_ = scene_.last_mentioned.names.front();
    } else if (is_among(at(i), "has have having owns own") && clause.subject.names.size() == 1 &&
               !clause.subject.is_group &&
               (is_among(at(i + 1), "a an") ||
                (i + 1 < terms_.size() && terms_[i + 1].is_content && !is_past_form(at(i + 1))))) {
      owner_ = clause.subject.names.front();
    }
  }

  void note_mention(std::size_t i) {
    const bool is_place = is_name(i) && is_among(at(i - 1), "in at from of the");
    if (!is_person(i) || is_place || at(i + 1) == "'s") return;
    // In "I told Jon that Ana left. She...", it may be either.
    if (!has_mention_) scene_.last_mentioned = {.is_person = true};
    has_mention_ = true;
    constexpr std::size_t kMost = 8;
    if (scene_.last_mentioned.names.size() < kMost)
      scene_.last_mentioned.names.push_back(terms_[i].meaning);
  }

  Parse& reading_;
  std::vector<Term>& terms_;
  Scene& scene_;
  std::size_t phrase_ = 0;
  std::string owner_;
  bool is_given_ = false;
  bool has_mention_ = false;
};

}  // namespace

Parse read_sentence(std::string_view text, Stance stance, Scene& scene) {
  std::vector<Word> words = words_of(text);
  Parse reading{.values = values_in(words)};
  reading.terms = terms_of(std::move(words), scene);
  std::erase_if(reading.values, [&](const Value& value) {
    return reading.terms[value.first].word.is_name &&
           std::ranges::contains(scene.cast, reading.terms[value.first].meaning);
  });
  for (const Value& value : reading.values) {
    for (std::size_t i = value.first; i < value.end; ++i) reading.terms[i].is_value = true;
    if (value.end == value.first + 1 || value.kind == Value::Kind::number)
      reading.terms[value.first].meaning = value.text;
  }
  ClauseFinder(reading, scene).find();
  mark_moods(reading, stance);
  return reading;
}

std::string meaning_of_name(std::string_view name) {
  const std::vector<Word> words = words_of(name);
  return words.empty() ? std::string(name) : meaning_of(words.front());
}

}  // namespace keepstone
