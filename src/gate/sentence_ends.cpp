#include "gate/sentence_ends.h"

#include <algorithm>

#include "base/regex.h"
#include "base/result.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kCorrection =
    R"((?:(?:oh|oops|sorry|no|wait|hang on|actually|well|er|um)\b[,.! ]*)*)"
    R"((?:i meant\b|(?:sorry|no|oops|wait),? i mean\b|make (?:that|it)\b|correction\b|or rather\b|)"
    R"(no,? wait\b|wait,? no\b|actually,? no\b|no,? actually\b|no,? sorry\b|sorry,? no\b|my mistake\b|my bad\b|)"
    R"(i misspoke\b|typo\b|that should (?:be|read)\b|that(?:'s| is| was) (?:wrong|not right)\b))";

constexpr std::string_view kTakingBack =
    R"((?:(?:oh|ok|okay|no|nah|lol|haha|ha|actually|well|wait|i'm|i am|i was|was)\b[,.! ]*)*)"
    R"((?:(?:just |only )?(?:kidding|joking)\b|jk\b|not really\W*$|(?:scratch|strike|forget|ignore) that\b|)"
    R"(i take (?:that|it) back|that(?:'s| is| was) (?:a joke|a lie|not true)|i lied\b|i made that up|)"
    R"(i wish\W*$|yeah,? right\W*$|as if\W*$|in my dreams|said no one|not!|/s\b))";

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

/// Whether the full stop at `stop` only shortens a word, or numbers a list.
bool only_shortens(std::string_view text, std::size_t begin, std::size_t stop, std::size_t next) {
  std::size_t start = stop;
  while (start > begin && stop - start < 8 && text[start - 1] != ' ') --start;
  const std::string_view word = text.substr(start, stop - start);
  const bool goes_on = next + 1 < text.size() && is_lower(text[next + 1]);
  if (next - stop > 1) return goes_on && text[stop + 1] == '.';
  if (parse_integer(word)) return start == begin && word.size() < 3;
  const std::string folded = fold_case(word);
  if (is_abbreviation(folded) || is_among(folded, "e.g i.e")) return true;
  if (word.size() == 1)
    return word != "I" && word[0] >= 'A' && word[0] <= 'Z' && !goes_on && start == begin;
  return goes_on && (word.contains('.') || is_among(folded, "etc inc ltd jr"));
}

}  // namespace

std::vector<ByteRange> split_sentences(std::string_view text) {
  static const Regex ends(R"([.!?]+(?:["')\]]|”|’)*(?:[ \t\r]|$|\n)|\n|(?:。|！|？|؟|।)+)");
  static const Regex breaks(
      fmt(R"((?i)(?:,|;| -|—|–|\.\.\.) ?({}|{}|sorry,|i mean,? (?:at |on |in )?(?-i:[0-9A-HJ-Z])))",
          kCorrection, kTakingBack));
  constexpr std::size_t kWrappedLine = 60;
  std::vector<ByteRange> sentences;
  std::size_t begin = 0;
  const auto add = [&](std::size_t end) {
    const std::string_view sentence = trim(text.substr(begin, end - begin));
    const auto start = static_cast<std::size_t>(sentence.data() - text.data());
    if (!sentence.empty()) sentences.push_back({start, start + sentence.size()});
    begin = end;
  };
  const auto close = [&](std::size_t end) {
    const std::size_t start = begin;
    const std::string_view sentence = text.substr(start, end - start);
    constexpr std::size_t kShortestClaim = 10;
    if (const auto cue = breaks.find(sentence); cue && cue->begin >= kShortestClaim) {
      const std::string_view rest = sentence.substr(cue->begin);
      const bool is_cue = correction_length(rest) > 0 || takes_back(rest);
      if (is_cue && correction_length(trim(sentence)) == 0) add(start + cue->begin);
    }
    add(end);
  };
  for (const auto [stop, end] : ends.find_all(text)) {
    if (text[stop] == '.' && text[end - 1] == ' ' && only_shortens(text, begin, stop, end - 1))
      continue;
    if (text[stop] == '\n' && end < text.size() && is_lower(text[end]) &&
        stop - begin >= kWrappedLine && is_lower(text[stop - 1]))
      continue;
    close(end);
  }
  close(text.size());
  return sentences;
}

std::size_t correction_length(std::string_view sentence) {
  // "Sorry", "actually" and "I mean" correct only when little more than a value follows.
  static const Regex cue(fmt(R"((?i)^{}[,:.! ]*)", kCorrection));
  static const Regex weak_cue(
      R"((?i)^((?:(?:sorry|oops|actually|wait|well|i mean)\b[,: ]*)+)(?:(?:it's|it is|it was|at|on|in|the) )*)"
      R"((?:(?:[0-9][0-9,.:]*|two|three|four|five|six|seven|eight|nine|ten)(?: ?\w+)?|(?-i:[A-HJ-Z][a-z]+))(?:[.!]?$|, (?:not|one)\b))");
  static const Regex plain_request(R"((?i)^make (?:it|that) [a-z]+(?:er\b| [a-z]+ [a-z]+))");
  if (plain_request.find(sentence)) return 0;
  if (const auto found = cue.find(sentence)) return found->end;
  return weak_cue.find(sentence).value_or(ByteRange{}).end;
}

bool takes_back(std::string_view sentence) {
  static const Regex cue(fmt(R"((?i)^\(?{})", kTakingBack));
  return cue.find(sentence).has_value();
}

}  // namespace keepstone
