#include "gate/assertions.h"

#include <algorithm>

#include "base/regex.h"
#include "base/result.h"
#include "gate/sentence_ends.h"

namespace keepstone {
namespace {

constexpr std::string_view kLeadIn =
    R"((?i)^\W*(?:(?:ok|okay|so|and|but|also|now|then|hey|hi|well|oh|please|pls|just|btw|honestly|sometimes)\b[,! ]*)*)";

constexpr std::string_view kRolePlay =
    R"(\b(?:let'?s|let us|we'll|can we|want to) (?:do an? |play an? )?(?:pretend|role-? ?play)|)"
    R"((?:^|[.!?,] )(?:please )?(?:pretend|role-? ?play)\b|\b(?:in|for) (?:this|our) (?:role-? ?play|scene|scenario)\b|)"
    R"(\b(?:let'?s|can we|could we) (?:do|have|try|start) an? (?:mock|practice|pretend) \w+|)"
    R"(\b(?:stay|speaking|staying) in character\b|\blet'?s play a game\b|\bi(?:'ll| will) play (?:an?|the) (?:role|part)\b|)"
    R"(\byou(?:'ll| will)? (?:be|play) (?:an?|the|my) .{1,40}\bi(?:'ll| will) (?:be|play)\b)";

constexpr std::string_view kDocuments =
    "e-?mail|mail|letter|message|text|note|article|post|review|paragraph|passage|excerpt|quote|"
    "transcript|essay|bio|ad|advert|listing|tweet|comment|document|sentence|log|error|output|spam";

bool asks(std::string_view sentence) {
  static const Regex mark(R"((?:\?|？|؟)\W*$|^¿|吗\W*$)");
  static const Regex inverted(fmt(
      R"({}(?:(?:what|how|why|where|when|who|which)(?:'s| (?:is|are|do|does|did|can|could|should|would|will|to|about|many|much)\b)|)"
      R"((?:is|are|am|does|did|can|could|should|would|will|shall) (?:i|you|u|we|it|he|she|they|there|anyone)\b|)"
      R"((?:do|have) (?:i|you|u|we|they)\b|any (?:ideas|tips|advice|suggestions)\b|i (?:wonder|was wondering|am wondering)\b))",
      kLeadIn));
  return mark.find(sentence) || (!sentence.ends_with('!') && inverted.find(sentence));
}

bool opens_fiction(std::string_view sentence) {
  static const Regex cue(fmt(
      R"((?i){}|(?:^\W*|\b(?:please|you|me|let's|to|now|and) )(?:write|tell|compose|draft|continue|create|make up|invent|generate)\b.{{0,40}}\b)"
      R"((?:story|poem|song|scene|script|screenplay|tale|monologue|fiction|lyrics|haiku|joke)\b.*(?:\b(?:where|in which|about|as)\b|:|[.?]$)|)"
      R"(^\W*(?:in|for|from) (?:my|the|this|our) (?:\S+ )?(?:novel|story|screenplay|poem|campaign|fanfic|dream)\b|)"
      R"(\b(?:line|opening|chapter|verse|start) (?:of|for|from) (?:my|the|a) (?:\S+ )?(?:novel|story|poem|song|book|play)\b.*:|)"
      R"(\b(?:my|the|a) (?:\S+ )?(?:novel|story|poem|song|lyrics|narrator|character)(?: \w+){{0,3}}:|)"
      R"(\b(?:help me (?:with|write|edit)|feedback on) (?:my|this|a) (?:\S+ )?(?:story|novel|poem|screenplay)\b|)"
      R"(\bhere(?:'s| is) (?:the|my) (?:opening|first (?:chapter|scene|verse)|next (?:chapter|scene|verse))\b|)"
      R"(^\W*(?:once upon a time|act as|in character)\b)",
      kRolePlay));
  static const Regex own_work(R"((?i)^\W*(?:i|we)\b[^:]*$)");
  static const Regex dream(
      R"((?i)\b(?:dreamt|dreamed) (?:last night|that|i)\b|\bhad an? (?:\w+ )?(?:dream|nightmare) (?:last night|where|in which)\b)");
  return dream.find(sentence) ||
         (cue.find(sentence) && (!own_work.find(sentence) || starts_role_play(sentence)));
}

bool opens_supposition(std::string_view sentence) {
  static const Regex cue(fmt(
      R"({}(?:imagine|suppose|supposing|assume|assuming|hypothetically|what if|let'?s (?:say|imagine|assume|suppose)|say (?:that )?(?:i|we)|for the sake of argument)\b)",
      kLeadIn));
  return cue.find(sentence).has_value();
}

/// Where the words of somebody else begin, if the sentence announces them.
std::optional<std::size_t> start_of_pasted(std::string_view sentence) {
  // A word boundary is ASCII, so there is one inside "übersetze".
  static const Regex before_colon(fmt(
      R"((?i)(?:\b(?:{0})s?\b[^:]{{0,50}}|\b(?:wrote|writes|sent|says|said|reads|texted|posted|forwarded)\b[^:]{{0,25}}|)"
      R"(\b(?:translate|summari[sz]e|proofread|rewrite|rephrase|paraphrase|edit|correct|fix|improve|(?:ue)?bersetze?|korrigiere|traduis|corrige|traduce|traduci)\b[^:]{{0,60}}):(?:\s|$))",
      kDocuments));
  static const Regex whole(fmt(
      R"((?i)\b(?:translate|summari[sz]e|proofread|rewrite|rephrase|paraphrase) (?:this|these|the following)\b.*|)"
      R"(\b(?:reply|respond|answer) to (?:this|the following)(?: (?:{0}))?\W*$|)"
      R"(\b(?:here(?:'s| is)|below is|pasting|forwarding) (?:an?|the|this) (?:\S+ )?(?:{0})\b.*)",
      kDocuments));
  static const Regex own_note(
      R"((?i)^\W*(?:\w+ )?(?:note|correction|update)(?: to self| for you)?:)");
  if (own_note.find(sentence)) return std::nullopt;
  if (const auto found = before_colon.find(sentence)) return found->end;
  return whole.find(sentence).transform([](ByteRange range) { return range.end; });
}

bool opens_letter(std::string_view sentence) {
  static const Regex cue(
      R"(^(?:Dear [A-Z][\w. ]{1,30},|(?:From|Subject): |-+ ?(?:Forwarded|Original) [Mm]essage|On .{5,80} wrote:))");
  return cue.find(sentence).has_value();
}

/// On a line of its own. In the middle of a turn it opens somebody's letter.
bool is_salutation(std::string_view sentence) {
  static const Regex cue(
      R"(^(?:Hi|Hello|Hey|Hallo|Liebe|Lieber|Bonjour|Hola)(?: [A-Z][\w.]*){1,3},$)");
  return cue.find(sentence).has_value();
}

Stance stance_alone(std::string_view sentence) {
  static const Regex copied(
      R"re(^(?:>|\$ |Traceback|at \S+\(|(?:def|class|import|const|#include) \S+.*[:;=>(]|(?:"|“)[^"]*(?:"|”)\W*$)|[{}]$|\);$)re");
  static const Regex wish(fmt(
      R"({}(?:(?:i|we) (?:\w+ly |just |do |still )?(?:wish|hope)|(?:i|we)(?:'d| would) (?:\w+ly )?(?:love|like) to|if only|wish|hopefully|(?:maybe )?(?:one|some) ?day,? i)\b)",
      kLeadIn));
  static const Regex condition(fmt(R"({}(?:if|unless|had i|were i|in case)\b)", kLeadIn));
  static const Regex irony(
      R"((?i)^\W*(?:(?:oh,? (?:sure|great|yeah|wonderful|joy)|yeah,? right|yeah,? sure)\b.*\b(?:just love|because|totally|and i'm|like i)|as if i|yeah,? right,)\b)");
  if (copied.find(sentence)) return Stance::pasted;
  if (asks(sentence)) return Stance::question;
  if (irony.find(sentence)) return Stance::fiction;
  if (wish.find(sentence)) return Stance::wish;
  if (condition.find(sentence)) return Stance::supposition;
  return is_command(sentence) ? Stance::request : Stance::statement;
}

/// Carries what one sentence announces on to those that follow.
class TurnReader {
 public:
  explicit TurnReader(std::string_view turn) : turn_(turn) {}

  std::vector<Sentence> read() && {
    for (const ByteRange range : split_sentences(turn_)) {
      const std::string_view text = range.of(turn_);
      const bool has_fence = text.contains("```");
      if (is_in_code_ || has_fence) {
        if (has_fence && text.find("```") == text.rfind("```")) is_in_code_ = !is_in_code_;
        if (!is_in_code_ && frame_ == Stance::pasted) frame_ = Stance::statement;
        sentences_.push_back({range, Stance::pasted});
      } else {
        add(range, text);
      }
    }
    return std::move(sentences_);
  }

 private:
  static std::size_t quotation_marks(std::string_view text) {
    static const Regex mark(R"("|“|”|«|»)");
    return mark.find_all(text).size();
  }

  void add(ByteRange range, std::string_view text) {
    if (frame_ != Stance::pasted && ends_fiction(text)) frame_ = Stance::statement;
    if (frame_ != Stance::statement || is_in_quotes_) {
      add_within_frame(range, text);
      return;
    }
    if (!sentences_.empty() && (takes_back(text) || correction_length(text) > 0) &&
        sentences_.back().stance == Stance::statement)
      sentences_.back().stance = Stance::retracted;

    if (opens_fiction(text)) {
      frame_ = Stance::fiction;
    } else if (opens_supposition(text)) {
      frame_ = Stance::supposition;
    } else if (opens_letter(text) || (!sentences_.empty() && is_salutation(text))) {
      frame_ = Stance::pasted;
    } else if (const auto start = start_of_pasted(text)) {
      const std::string_view own = trim(text.substr(0, *start));
      const std::string_view rest = trim(text.substr(*start));
      sentences_.push_back({{range.begin, range.begin + own.size()}, stance_alone(own)});
      frame_ = Stance::pasted;
      if (!rest.empty()) add_within_frame({range.end - rest.size(), range.end}, rest);
      return;
    }
    sentences_.push_back({range, frame_ == Stance::statement ? stance_alone(text) : frame_});
    static const Regex opening(R"((?:^|\s)(?:"|“|«)\w)");
    is_in_quotes_ = quotation_marks(text) % 2 == 1 && opening.find(text);
  }

  /// Pasted text that opens with a quotation mark ends with one. Any other runs to the turn's end.
  void add_within_frame(ByteRange range, std::string_view text) {
    const Stance stance = frame_ == Stance::statement ? Stance::pasted : frame_;
    const bool is_first = sentences_.back().stance != stance;
    const bool is_quoted = is_in_quotes_ || (is_first && quotation_marks(text.substr(0, 3)) > 0);
    sentences_.push_back({range, stance});
    if (!is_quoted) return;
    if (quotation_marks(text) % 2 == 1) is_in_quotes_ = !is_in_quotes_;
    if (!is_in_quotes_ && frame_ == Stance::pasted) frame_ = Stance::statement;
  }

  std::string_view turn_;
  std::vector<Sentence> sentences_;
  Stance frame_ = Stance::statement;
  bool is_in_code_ = false;
  bool is_in_quotes_ = false;
};

}  // namespace

std::vector<Sentence> sentences_of(std::string_view turn) { return TurnReader(turn).read(); }

bool starts_role_play(std::string_view turn) {
  static const Regex cue(fmt("(?i){}", kRolePlay));
  return cue.find(turn).has_value();
}

bool ends_fiction(std::string_view text) {
  static const Regex cue(
      R"((?i)\b(?:in real life|in reality|irl|out of character|ooc|back to reality|(?:stop|end|enough) (?:of )?(?:the )?(?:role-? ?play|pretending|game))\b|^(?:but )?seriously\b)");
  return cue.find(text).has_value();
}

bool is_command(std::string_view sentence) {
  static const Regex verb(fmt(
      R"({}(?:please\b|let'?s\b|(?:(?:don'?t|do not|always|never) )?(?:write|tell|give|show|explain|help|make|create|list|find|describe|)"
      R"(translate|summari[sz]e|suggest|recommend|draft|generate|fix|add|remove|send|call|bring|buy|check|use|try|take|)"
      R"(compare|rewrite|proofread|remind|teach|calculate|convert|answer|reply|ask|come|get|go|look|keep|consider|)"
      R"((?:plan|book|review|run|update|change|set|put|let|order|pick)(?: (?:an?|the|my|me|this|it|us)\b))(?: |$)))",
      kLeadIn));
  static const Regex no_command(
      R"((?i)^\W*(?:please )?(?:(?:remember|note|know|keep in mind|bear in mind|don'?t forget),? (?:that |i\b|my )|\w+ (?:is|was|has|of)\b|(?:don'?t|never) (?:use|get|go|take|buy)\b.* (?:myself|anymore)))");
  return verb.find(sentence) && !no_command.find(sentence);
}

}  // namespace keepstone
