#include "recall/completion.h"

#include <array>

#include "memory/shared_caches.h"
#include "memory/sieve.h"

namespace keepstone {
namespace {

std::size_t letters_in(std::string_view word) {
  std::size_t letters = 0;
  for (std::size_t at = 0; at < word.size();) {
    if (!is_digit(word[at]) && word[at] != '_') ++letters;
    next_character(word, at);
  }
  return letters;
}

/// The word that ends the query, if it has two letters or more and is no stop word.
std::optional<Token> last_word_of(Analyzer& analyzer, std::string_view query) {
  const std::vector<Token> tokens = analyzer.tokens(query);
  if (tokens.empty()) return std::nullopt;
  const Token& last = tokens.back();
  if (last.range.end != query.size() || last.is_stop_word || letters_in(last.range.of(query)) < 2)
    return std::nullopt;
  return last;
}

/// From the keyword index, which unlike the vocabulary covers every item.
Result<bool> is_term_in_sight(Store& store, Scope scope, Tag term) {
  const Sieve sieve(store, scope, {});
  const KeywordMatches matches = TRY(store.keywords.match(std::array{term}));
  for (const TermMatches& found : matches.terms()) {
    for (const Scored& holder : found.passages) {
      const Card* card = TRY(store.cards.find(holder.passage));
      if (card != nullptr && sieve.shows(*card)) return true;
    }
  }
  return false;
}

}  // namespace

Result<WordCompletion> complete(Mind& mind, Scope scope, std::string_view query) {
  Store& store = mind.store();
  const std::optional<Token> last = last_word_of(store.analyzer, query);
  if (!last) return WordCompletion{};
  const Transaction snapshot = TRY(mind.read());
  if (TRY(is_term_in_sight(store, scope, last->term))) return WordCompletion{.is_whole = true};
  return WordCompletion{
      .word = TRY(mind.caches().vocabulary.commonest(store, scope, last->range.of(query))),
      .begin = last->range.begin};
}

}  // namespace keepstone
