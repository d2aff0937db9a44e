#include "facts/phrases.h"

#include <algorithm>
#include <optional>

#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kFillers =
    "really actually still currently just oh yeah yes yep hey btw anyway honestly officially "
    "finally recently completely totally definitely very";
constexpr std::string_view kSpace = " \t\r\n";

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The text between two spaces, less the punctuation round it.
ByteRange chunk_at(std::string_view text, std::size_t at) {
  ByteRange chunk{text.find_last_of(kSpace, at) + 1,
                  std::min(text.find_first_of(kSpace, at), text.size())};
  while (chunk.begin < at && std::string_view("(\"'`").contains(text[chunk.begin])) ++chunk.begin;
  while (chunk.end > at && std::string_view(".,;:!?)\"'`").contains(text[chunk.end - 1]))
    --chunk.end;
  return chunk;
}

/// For text that means nothing in pieces: "a@example.org", "555-0142", "v2", "-5", "C++".
std::optional<TermKind> kind_as_a_whole(std::string_view chunk) {
  if (chunk.size() < 2 || !is_ascii(chunk)) return std::nullopt;
  if (chunk.contains('@') || chunk.contains("://") || chunk.contains("./") || chunk[0] == '/' ||
      chunk[0] == '~')
    return TermKind::code;
  if (std::ranges::any_of(chunk, is_digit)) {
    const bool is_date = chunk.size() == 10 && chunk[4] == '-' && chunk[7] == '-';
    const bool is_dashed = chunk.contains('-') && std::ranges::none_of(chunk, is_letter);
    if (is_letter(chunk[0]) || chunk[0] == '+' || (is_dashed && !is_date)) return TermKind::code;
    return std::nullopt;
  }
  const bool is_dotted = chunk.size() > 3 && chunk.contains('.') && !chunk.contains("..");
  if (is_dotted || chunk.find_first_of("+#_") != std::string_view::npos) return TermKind::name;
  return std::nullopt;
}

FactTerm term_for(const Value& value, const Word& word) {
  FactTerm term{.text = value.text, .kind = TermKind::period};
  if (value.kind == Value::Kind::month) term.kind = TermKind::month;
  if (value.kind == Value::Kind::weekday) {
    term.kind = TermKind::weekday;
    term.is_plural = word.text.ends_with('s');
  }
  if (value.kind == Value::Kind::number) {
    term.kind = TermKind::number;
    // Version 3.10 is not 3.1, code 007 is not 7, and a double does not hold an account number.
    const bool is_label = word.text.contains('.') || word.text.size() > 15 ||
                          (word.text.starts_with('0') && !word.text.contains(':'));
    if (is_label && value.end == value.first + 1) term.text = word.text;
  }
  term.stem = term.text;
  return term;
}

FactTerm term_for(std::span<const Word> words, std::size_t i, const std::string& speaker,
                  std::string_view owner) {
  const Word& word = words[i];
  const auto self = [&](std::string_view name) {
    return FactTerm{.text = std::string(name),
                    .stem = std::string(name),
                    .kind = TermKind::self,
                    .owns = is_among(word.text, "my our"),
                    .is_plural = is_among(word.text, "we us our")};
  };
  if (word.text == "user" && (i == 0 || words[i - 1].text == "the")) return self(kOwner);
  if (word.text == owner && word.is_capitalised) return self(kOwner);
  if (is_among(word.text, "i me my we our") || (word.text == "us" && !word.is_name))
    return self(speaker);
  // Two speakers do not mean the same person by "you".
  if (is_among(word.text, "you your")) return {.text = word.text, .stem = "you " + speaker};
  if (is_among(word.text, "first second") && i + 1 < words.size() &&
      is_among(words[i + 1].text, "floor year grade")) {
    const std::string number = word.text == "first" ? "1" : "2";
    return {.text = number, .stem = number, .kind = TermKind::number};
  }
  if (word.is_name || word.text == speaker || word.text == "a")
    return {.text = word.text, .stem = word.text, .kind = TermKind::name};
  if (word.text == "named") return {.text = "called", .stem = "call"};
  if (word.text == "for" && i > 0 && words[i - 1].stem == "work")
    return {.text = "at", .stem = "at", .kind = TermKind::preposition};
  return {.text = word.text,
          .stem = word.stem,
          .kind = is_preposition(word.text) ? TermKind::preposition : TermKind::word};
}

bool is_article(std::span<const Word> words, std::size_t i) {
  const bool is_letter_a = words[i].text == "a" && words[i].is_capitalised && words[i].after != '.';
  return is_among(words[i].text, "a an the") && i + 1 < words.size() && !is_letter_a;
}

}  // namespace

bool FactTerm::is(std::string_view list) const {
  return is_among(text, list) ||
         (text.size() > 3 && text.ends_with('s') &&
          is_among(std::string_view(text).substr(0, text.size() - 1), list));
}

Phrase terms_of(const Claim& claim, std::string_view owner) {
  const std::string owners_name = fold_accents(owner);
  const std::string speaker = claim.speaker.empty() || claim.speaker == owner
                                  ? std::string(kOwner)
                                  : fold_accents(claim.speaker);
  const std::vector<Word> words = words_of(claim.text);
  const std::vector<Value> values = values_in(words);
  auto value = values.begin();
  Phrase terms;
  terms.reserve(words.size());
  FactTerm pending;
  const auto add = [&](FactTerm term) {
    term.article = std::exchange(pending.article, FactTerm::Article::none);
    term.after = std::exchange(pending.after, 0);
    terms.push_back(std::move(term));
  };
  ByteRange chunk;
  std::size_t read_to = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    if (word.range.begin < read_to) continue;
    while (value != values.end() && value->first < i) ++value;
    if (word.after != 0 && pending.after != '.') pending.after = word.after;
    std::optional<TermKind> whole;
    if (word.range.begin >= chunk.end && word.range.begin < word.range.end) {
      chunk = chunk_at(claim.text, word.range.begin);
      whole = kind_as_a_whole(chunk.of(claim.text));
    }
    if (whole) {
      const std::string text = fold_case(chunk.of(claim.text));
      add({.text = text, .stem = text, .kind = *whole});
      read_to = chunk.end;
    } else if (value != values.end() && value->first == i) {
      read_to = words[value->end - 1].range.end;
      for (; value != values.end() && value->first == i; ++value) add(term_for(*value, word));
    } else if (word.text == "'s" && !terms.empty()) {
      terms.back().owns = true;
    } else if (word.after == '-' && !terms.empty() && !terms.back().is_value()) {
      terms.back().text += word.text;
      terms.back().stem = stem_of(terms.back().text);
      if (terms.back().kind == TermKind::preposition) terms.back().kind = TermKind::word;
      pending.after = 0;
    } else if (is_among(word.text, "every each per") && i + 1 < words.size() &&
               is_among(words[i + 1].text, "second minute hour day week month year")) {
      pending.article = FactTerm::Article::a;
    } else if (word.text == "daily" && i + 1 == words.size()) {
      pending.article = FactTerm::Article::a;
      add({.text = "day", .stem = "day"});
    } else if (word.text == "got" && i > 0 && words[i - 1].stem == "have" && i + 1 < words.size() &&
               is_article(words, i + 1) && !std::ranges::contains(words, "job", &Word::text)) {
      continue;
    } else if (is_article(words, i)) {
      pending.article = word.text == "the" ? FactTerm::Article::the : FactTerm::Article::a;
    } else if (word.is_name || !is_among(word.text, kFillers)) {
      add(term_for(words, i, speaker, owners_name));
    }
  }
  return terms;
}

bool mentions(Terms terms, std::string_view list) {
  return std::ranges::any_of(terms, [&](const FactTerm& term) { return term.is(list); });
}

bool ends_in(Terms terms, std::string_view list) { return !terms.empty() && terms.back().is(list); }

bool covers(Terms whole, Terms part) {
  return std::ranges::all_of(part, [&](const FactTerm& term) {
    return term.kind == TermKind::preposition ||
           std::ranges::any_of(whole, [&](const FactTerm& other) {
             return other.stem == term.stem || other.text == term.text;
           });
  });
}

bool have_same_words(Terms a, Terms b) { return covers(a, b) && covers(b, a); }

Phrase without(Terms terms, std::string_view list) {
  Phrase rest;
  for (const FactTerm& term : terms) {
    if (!term.is(list)) rest.push_back(term);
  }
  return rest;
}

Phrase joined(Terms a, Terms b) {
  Phrase both(a.begin(), a.end());
  both.insert(both.end(), b.begin(), b.end());
  return both;
}

}  // namespace keepstone
