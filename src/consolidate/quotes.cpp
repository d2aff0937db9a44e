#include <algorithm>
#include <array>
#include <optional>

#include "consolidate/extraction.h"
#include "consolidate/worth.h"
#include "gate/assertions.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestQuote = 400;
constexpr std::size_t kMostSentences = 2000;
/// A turn may have this many quotes, and a long one, such as a diary's page, one more for each
/// `kBytesForAnother`.
constexpr std::size_t kFewQuotes = 4;
constexpr std::size_t kBytesForAnother = 250;

/// Indexed by `Worth`.
constexpr std::array<std::string_view, 4> kReasons = {"small_talk", "impersonal", "vague",
                                                      "dependent"};

/// Openings that can go with no change of meaning, if a comma or a dash follows.
constexpr std::string_view kAsides =
    "by the way|on another note|on a different/side/related note|that said|in fact|to be honest|"
    "as for me|for me|you know|guess what|of course|for sure|sure thing|same here|no worries|"
    "long time no see/talk/chat|since we talked/spoke/chatted|since we last *|thank you|"
    "for context/reference|good/big/great news|well/actually/also/plus/so/now/honestly/definitely/"
    "absolutely/totally/sure/right/exactly/besides/man/cool/nice/great/awesome/luckily/"
    "additionally/"
    "unfortunately/sadly/however/lol";

/// Where the sentence proper starts: after "Yeah, Mel -" or "By the way,".
int after_filler(const TaggedText& words) {
  int at = 0;
  while (at < words.size()) {
    const bool is_set_off = words[at + 1].after != 0;
    if (words[at].is(Speech::vocative) || words[at].is("and but") ||
        (words[at].is(Speech::interjection) &&
         (is_set_off || words[at + 1].is("i my we and") || words[at + 1].is(Speech::vocative) ||
          words[at + 1].is(Speech::interjection))) ||
        (words[at].is("so plus also") && words[at + 1].is("i my we"))) {
      ++at;
      continue;
    }
    int next = words.match(at, kAsides);
    if (words.match(at, "speaking of") >= 0) {
      for (next = at + 3; next < at + 8 && words[next].after == 0;) ++next;
    }
    if (next < 0 || next >= words.size() || words[next].after == 0) break;
    at = next;
  }
  return at;
}

/// From the word at `first` up to the one at `end`, with the quotation marks and brackets that they
/// have, but no comma or dash.
ByteRange between(const TaggedText& words, int first, int end, std::string_view text) {
  ByteRange range{first == 0 ? 0 : words[first].range.begin, text.size()};
  if (range.begin > 0 && std::string_view("\"'(").contains(text[range.begin - 1])) --range.begin;
  if (end < words.size()) {
    range.end = words[end - 1].range.end;
    while (range.end < text.size() && std::string_view("\"')").contains(text[range.end]))
      ++range.end;
    if (text.substr(range.end).starts_with("”")) range.end += std::string_view("”").size();
  }
  return range;
}

/// Whether the sentence turns to the listener here: ", want to join?", "- how about you?". A tag
/// such as ", don't I?" puts the whole in doubt, and is no such turn.
bool turns_to_listener(const TaggedText& words, int at) {
  return words[at].after != 0 &&
         words.match(at,
                     "want to|wanna|what/how about|and you|have/are/did you|maybe/hope you|"
                     "what/how/where do/did/are/would/is/should|any thoughts") >= 0;
}

/// The sentence without its filler and any request at its end; then its clauses.
std::vector<ByteRange> cuts_of(std::string_view sentence, Stance stance) {
  const TaggedText words(sentence);
  const int first = after_filler(words);
  int end = words.size();
  for (int at = first + 3; at < end; ++at) {
    const bool is_joined = words[at - 1].is("and so but");
    if (((is_joined || words[at].after != 0) && opens_small_talk(words, at)) ||
        (!words[first].is(Speech::auxiliary) && turns_to_listener(words, at)))
      end = is_joined ? at - 1 : at;
  }
  const bool is_told = stance == Stance::statement;
  // "I wish I could come, but I work on Sundays."
  for (int at = first + 2; stance == Stance::wish && at < end; ++at) {
    if (words[at].after == ',' && words.match(at, "but i/my/we") >= 0)
      return {between(words, at + 1, end, sentence)};
  }
  if (stance == Stance::wish || first >= end || (!is_told && end == words.size())) return {};
  std::vector<ByteRange> cuts = {between(words, first, end, sentence)};
  // A clause cannot be taken from under an "if" or a "she said".
  if (!is_told || words.has("if/unless/whether/say/tell/wish/imagine/pretend/dreamt/kidding"))
    return cuts;
  for (int at = first + 2; at < end; ++at) {
    const bool has_dash = words[at].after == '_' || words[at].after == ';';
    const bool is_joined = words[at].after == ',' && words[at].is("and but so");
    if (!has_dash && !is_joined) continue;
    if (cuts.size() == 1) cuts.push_back(between(words, first, at, sentence));
    const int next = has_dash ? at : at + 1;
    if (words[next].is("i my we")) cuts.push_back(between(words, next, end, sentence));
  }
  return cuts;
}

/// By the words for "I" and "my" in a dozen languages.
bool is_foreign_first_person(std::string_view sentence) {
  constexpr auto kUnspaced =
      std::to_array<std::string_view>({"我", "私は", "私の", "僕", "저는", "나는"});
  const std::vector<Word> words = words_of(sentence);
  if (std::ranges::any_of(kUnspaced, [&](auto word) { return sentence.contains(word); }))
    return sentence.size() >= 15 && !sentence.contains("你") && !sentence.contains("请");
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const Word& word) { return is_among(word.text, list); });
  };
  return words.size() >= 3 && !has("danke bitte dir dich merci vous gracias grazie спасибо") &&
         has("ich mein meine je mon mes yo mi mis soy tengo vivo trabajo io mio mia sono eu meu "
             "minha tenho moro ik mijn jag jeg jestem mieszkam moj moja benim я мой моя мои меня");
}

class QuotePicker {
 public:
  explicit QuotePicker(const Utterance& turn) : turn_(&turn) {}

  void read(const Sentence& sentence) {
    const std::string_view text = sentence.range.of(turn_->text);
    const std::optional<ByteRange> previous = std::exchange(previous_, std::nullopt);
    if (sentence.stance > Stance::wish) {
      explain(sentence.stance);
    } else if (text.size() > 2 * kLongestQuote) {
      explain("too_long", 1);
    } else if (may_be_english(text)) {
      read_english(sentence, previous);
    } else if (sentence.stance == Stance::statement && is_foreign_first_person(text)) {
      keep(sentence.range, 1);
    } else {
      explain("not_english", 4);
    }
  }

  Proposals proposals() && {
    std::ranges::stable_sort(quotes_, std::greater(), &Quote::substance);
    quotes_.resize(std::min(quotes_.size(), kFewQuotes + (turn_->text.size() / kBytesForAnother)));
    std::ranges::sort(quotes_, {}, &Quote::range);
    Proposals proposals;
    for (const Quote& quote : quotes_) {
      proposals.claims.push_back(
          {.claim = {std::string(quote.range.of(turn_->text)), turn_->speaker},
           .cited = quote.range});
    }
    if (quotes_.empty()) proposals.why_none = why_none_;
    return proposals;
  }

 private:
  struct Quote {
    ByteRange range;
    int substance = 0;
  };

  void read_english(const Sentence& sentence, std::optional<ByteRange> previous) {
    const std::string_view text = sentence.range.of(turn_->text);
    if (sentence.stance != Stance::statement) explain(sentence.stance);
    bool is_whole = true;
    for (const ByteRange cut : cuts_of(text, sentence.stance)) {
      const ByteRange range{sentence.range.begin + cut.begin, sentence.range.begin + cut.end};
      const TaggedText words(range.of(turn_->text));
      const Worth worth = worth_of(words);
      if (worth == Worth::worth_keeping) {
        if (range.end == sentence.range.end) previous_ = range;
        keep(range, substance_of(words));
        return;
      }
      // What a turn tells says more about it than the question that it ends with.
      const bool tells =
          worth > Worth::impersonal || (worth == Worth::impersonal && substance_of(words) > 0);
      const int weight = worth == Worth::dependent ? 4 : 3;
      if (sentence.stance == Stance::statement)
        explain(kReasons[std::to_underlying(worth)], tells ? weight : 1);
      if (std::exchange(is_whole, false) && worth != Worth::small_talk) {
        if (previous && cut.begin == 0 && mend(*previous, range, words)) return;
        if (range.end == sentence.range.end && !has_loose_pronoun(words)) previous_ = range;
      }
    }
  }

  void keep(ByteRange range, int substance) {
    if (range.end - range.begin > kLongestQuote) {
      explain("too_long", 4);
    } else {
      quotes_.push_back({range, substance});
    }
  }

  /// Takes a sentence together with the one before, if that explains its pronoun and it adds
  /// enough.
  bool mend(ByteRange previous, ByteRange range, const TaggedText& words) {
    const ByteRange both{previous.begin, range.end};
    const std::string_view text = both.of(turn_->text);
    if (!has_loose_pronoun(words) || text.size() > kLongestQuote || text.contains('\n'))
      return false;
    const bool is_kept = !quotes_.empty() && quotes_.back().range == previous;
    if (is_kept ? substance_of(words) < 2 : worth_of(words) != Worth::dependent) return false;
    const TaggedText together(text);
    if (worth_of(together) != Worth::worth_keeping || substance_of(together) < 2) return false;
    if (is_kept) quotes_.pop_back();
    keep(both, substance_of(together));
    return true;
  }

  void explain(Stance stance) {
    explain(kStanceNames[std::to_underlying(stance)], stance > Stance::wish ? 5 : 2);
  }

  /// Of a turn's reasons, the first of the most telling is given.
  void explain(std::string_view reason, int weight) {
    if (weight <= weight_) return;
    why_none_ = reason;
    weight_ = weight;
  }

  const Utterance* turn_;
  std::vector<Quote> quotes_;
  /// The sentence before, if a pronoun could refer to it.
  std::optional<ByteRange> previous_;
  std::string_view why_none_ = "small_talk";
  int weight_ = 0;
};

}  // namespace

Proposals propose_quotes(const Utterance& turn) {
  if (turn.is_assistant) return {.why_none = "assistant"};
  const std::vector<Sentence> sentences = sentences_of(turn.text);
  if (sentences.size() > kMostSentences) return {.why_none = "too_long"};
  QuotePicker picker(turn);
  for (const Sentence& sentence : sentences) picker.read(sentence);
  return std::move(picker).proposals();
}

}  // namespace keepstone
