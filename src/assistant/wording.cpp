#include "assistant/wording.h"

#include <cctype>

#include "gate/words.h"

namespace keepstone {
namespace {

using Swap = std::function<std::string_view(std::string_view word, std::string_view before)>;

/// `swap` gives nothing for a word that stays.
std::string with_words_swapped(std::string_view text, const Swap& swap) {
  static const Regex word("[A-Za-z]+(?:'[a-z]+)?");
  const std::string plain = straighten_punctuation(std::string(text));
  std::string swapped;
  std::string before;
  std::size_t copied = 0;
  for (const ByteRange range : word.find_all(plain)) {
    std::string folded = fold_case(range.of(plain));
    if (const std::string_view other = swap(folded, before); !other.empty()) {
      swapped.append(plain, copied, range.begin - copied).append(other);
      if (before.empty()) {
        char& first = swapped[swapped.size() - other.size()];
        first = static_cast<char>(std::toupper(first));
      }
      copied = range.end;
    }
    before = std::move(folded);
  }
  return swapped.append(plain, copied);
}

/// The owner's word for themselves, and the assistant's for the owner.
constexpr auto kPersonWords =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"my", "your"},
                                                                  {"mine", "yours"},
                                                                  {"myself", "yourself"},
                                                                  {"I'm", "you're"},
                                                                  {"I've", "you've"},
                                                                  {"I'd", "you'd"},
                                                                  {"I'll", "you'll"},
                                                                  {"I", "you"},
                                                                  {"me", "you"}});

/// Where no spaces show the words, each pair of characters stands for one.
void add_pairs_of(std::string_view run, Stems& stems) {
  static const Regex character("(?u:.)");
  const std::vector<ByteRange> characters = character.find_all(run);
  for (std::size_t i = 1; i < characters.size(); ++i)
    stems.emplace(ByteRange{characters[i - 1].begin, characters[i].end}.of(run));
}

}  // namespace

Stems content_stems(std::string_view text) {
  // Thai and Lao, Myanmar, Khmer, kana, and Han.
  static const Regex unspaced(
      R"((?u:[\x{E00}-\x{EFF}\x{1000}-\x{109F}\x{1780}-\x{17FF}\x{3040}-\x{30FF}\x{3400}-\x{9FFF}]))");
  constexpr std::size_t kBytesOfTwoIdeographs = 6;
  Stems stems;
  for (Word& word : words_of(text)) {
    const bool is_plain =
        word.text.size() < kBytesOfTwoIdeographs || !has_match(unspaced, word.text);
    if (!is_plain) {
      add_pairs_of(word.text, stems);
    } else if (word.is_name || (!is_function_word(word.text) && word.text != "'s")) {
      stems.insert(std::move(word.stem));
    }
  }
  return stems;
}

std::size_t count_shared(const Stems& some, const Stems& others) {
  return static_cast<std::size_t>(
      std::ranges::count_if(some, [&](const std::string& stem) { return others.contains(stem); }));
}

std::string as_the_owner_says(std::string_view text) {
  return with_words_swapped(
      text, [](std::string_view word, std::string_view before) -> std::string_view {
        if (before == "you" && word == "are") return "am";
        if (before == "you" && word == "were") return "was";
        if (word == "you" &&
            is_among(before, "to for with at of from about by on than gave told asked"))
          return "me";
        for (const auto& [own, other] : kPersonWords) {
          if (word == other) return own;
        }
        return {};
      });
}

std::string as_said_to_the_owner(std::string_view text) {
  return with_words_swapped(text,
                            [](std::string_view word, std::string_view before) -> std::string_view {
                              if (before == "i" && word == "am") return "are";
                              if (before == "i" && word == "was") return "were";
                              for (const auto& [own, other] : kPersonWords) {
                                if (word == fold_case(own)) return other;
                              }
                              return {};
                            });
}

std::string clipped(std::string_view text, std::size_t most) {
  std::string line = collapse_space(text);
  if (line.size() <= most) return line;
  line.resize(character_start(line, most));
  return line + "…";
}

std::string without_matches(const Regex& pattern, std::string_view text) {
  std::string kept(text);
  for (const ByteRange range : pattern.find_all(text) | std::views::reverse)
    kept.erase(range.begin, range.end - range.begin);
  return kept;
}

}  // namespace keepstone
