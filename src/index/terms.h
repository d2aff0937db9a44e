#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {

/// What a word hints at, beside its meaning. The values are stored.
enum class Cue : std::uint8_t { none, first_person, number, time };

/// Something that can be searched for, and where it stands in the text.
struct Token {
  Tag term = 0;
  ByteRange range;
  /// "the", "what" and the like.
  bool is_stop_word = false;
  Cue cue = Cue::none;
};

/// Turns text into terms, the same way for what is stored and what is asked.
///
/// - Words lose case and accents, and are cut to their English stem, irregular ones too.
/// - `parse_config` and `parseConfig` give each part, and the parts joined.
/// - Scripts written without spaces give each pair of neighbours. Han and Hangul characters, which
///   can be words alone, also give themselves.
/// - Each emoji is a term, whatever its skin tone.
/// - Everything else, quotes and colons included, only separates.
class Analyzer {
 public:
  explicit Analyzer(const Tagger& tagger) : tagger_(tagger) {}

  [[nodiscard]] std::vector<Token> tokens(std::string_view text);

  /// The distinct terms in rising order, without stop words unless there is nothing else.
  [[nodiscard]] std::vector<Tag> query_terms(std::string_view query);

  /// The term by which a query names this speaker. Nothing for a name such as "Will" or "A".
  [[nodiscard]] std::optional<Tag> name_term(std::string_view name);

 private:
  struct Term {
    Tag tag = 0;
    bool is_stop_word = false;
    Cue cue = Cue::none;
  };

  /// A short word, padded with zeros, and its term.
  struct Known {
    std::array<char, 16> word{};
    Term term;
  };

  std::size_t scan_word(std::string_view text, std::size_t begin, std::vector<Token>& out);
  std::size_t scan_unspaced(std::string_view text, std::size_t begin, std::vector<Token>& out);
  void emit(std::string_view text, ByteRange range, std::vector<Token>& out);
  [[nodiscard]] Term term_for(std::string_view written) const;

  Tagger tagger_;
  /// Folding and stemming cost far more than a look-up, and most words repeat. Each word has one
  /// slot, which it takes from whichever was there.
  std::vector<Known> known_;
};

}  // namespace keepstone
