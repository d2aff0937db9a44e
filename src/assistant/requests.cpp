#include "assistant/requests.h"

#include "assistant/due.h"
#include "assistant/perception.h"
#include "assistant/wording.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostErrands = 12;

std::string without_end_mark(std::string_view text) {
  static const Regex ending(R"((?i)(?:,? (?:please|for me|thanks))*[\s.?!,;]*$)");
  text = trim(text);
  return std::string(text.substr(0, ending.find(text).value_or(ByteRange{text.size()}).begin));
}

std::string captured(const Regex& pattern, std::string_view text) {
  return std::string(trim(pattern.find(text).value_or(ByteRange{}).of(text)));
}

std::optional<ToolCall> command_in(std::string_view request) {
  static const Regex quoted(
      R"re((?is)^(?:run|execute|exec)(?: (?:this|the)(?: command| following)?)?:?\s+(?:```(?:\w*\n)?(.+?)```|`([^`]+)`|"([^"]+)"\W*$))re");
  static const Regex after_colon(
      R"((?is)^(?:run|execute|exec)(?: (?:this|the)(?: command)?)?:\s+(.+)$)");
  static const Regex network(
      R"((?i)\b(?:with (?:the )?(?:network|internet)(?: access)?|online)\W*$)");
  if (const auto command = quoted.find(request); command && !trim(command->of(request)).empty())
    return ToolCall{ToolName::command, std::string(trim(command->of(request))),
                    has_match(network, request.substr(command->end))};
  if (std::string command = captured(after_colon, request); !command.empty())
    return ToolCall{ToolName::command, std::move(command)};
  return std::nullopt;
}

bool names_a_time(std::string_view text) {
  const Due due = due_in(text, 0);
  return due.at || due.is_impossible || due.repeats;
}

/// What to be reminded of, with when. Empty if it only asks to be told something again.
std::string reminder_in(std::string_view request) {
  static const Regex remind(
      R"((?is)^(?:(?:remind me|(?:set|add|create) (?:a |me a )?reminder(?: for)?|don't let me forget)\b[:,]?(.+)|(?:remember|don't forget) (to .+)))");
  static const Regex asks_back(
      R"((?i)^(?:again )?(?:what|who|where|why|how|which|when (?:i|we|my|our|the|is|was|did|do))\b)");
  static const Regex topic(R"((?i)^(?:again )?(?:about|of|my|the|when)\b)");
  static const Regex when_first(R"((?is)^(.{3,40}?),? (?:please )?remind me\b)");
  static const Regex what_last(R"((?is)remind me\b(.*))");
  if (const auto when = when_first.find(request)) {
    const Due due = due_in(when->of(request), 0);
    if (due.at && due.rest.empty())
      return fmt("{} {}", when->of(request), without_end_mark(captured(what_last, request)));
  }
  std::string words = without_end_mark(captured(remind, request));
  if (has_match(asks_back, words) || (has_match(topic, words) && !names_a_time(words))) return "";
  return words;
}

/// Empty if it only asks whether something is remembered.
std::string fact_in(std::string_view request, bool is_asked_politely) {
  static const Regex remember(
      R"((?is)^(?:(?:remember|note|keep in mind|don't forget|make a note)(?: that\b| this:|:)|remember\b,?)(.+))");
  static const Regex asks_back(
      R"((?i)^remember (?:when|what|who|where|how|why|(?:the|that) time|me)\b)");
  std::string fact = captured(remember, request);
  if (has_match(asks_back, request) || content_stems(fact).empty()) return "";
  if (!fact.ends_with('?')) return fact;
  return is_asked_politely && fold_case(request).contains(" that ") ? without_end_mark(fact) + "."
                                                                    : "";
}

/// "Read a.txt and b.txt" names two.
std::vector<ToolCall> files_in(std::string_view request) {
  static constexpr std::string_view kFile =
      R"((?:[`"']([^`"']*[./][^`"']+)[`"']|((?:~|\.{1,2})?/[^\s,;?!]*[^\s,;?!.]|[^\s,;?!:]*\.[a-z][a-z0-9_]{0,9}\b|[\w.-]+/[\w./-]*\w|(?-i:README|Makefile|LICENSE|TODO)\b)))";
  static const Regex first(fmt(
      R"((?i)^(?:read|open|show|cat|print|summari[sz]e|look at|check|what(?:'s| is) in|what does)(?: me| out)?(?: (?:the|my))?(?: contents? of)?(?: (?:the )?files?)? {})",
      kFile));
  static const Regex next(fmt(R"((?i)^[`"']?(?:,|,? and) {})", kFile));
  static const Regex about_a_name(R"((?i)^what does \S+ (?:do|mean|stand)\b|^\w+ and/or\b)");
  std::vector<ToolCall> calls;
  if (has_match(about_a_name, request)) return calls;
  for (auto found = first.find(request); found && calls.size() < kMostErrands;
       found = next.find(request)) {
    calls.push_back({ToolName::read_file, std::string(trim(found->of(request)))});
    request.remove_prefix(found->end);
  }
  return calls;
}

std::vector<ToolCall> calls_in_request(std::string_view request, bool is_asked_politely) {
  static const Regex notify(
      R"((?is)^(?:notify me|(?:send|show|give)(?: me)? a (?:desktop )?notification)(?: that| saying| with|:)?\s(.+))");
  static const Regex report(
      R"((?is)^(?:write|make|prepare|compile|give)(?: me| up)* an? (?:\w+ )?report (?:on|about|of) (.+))");
  static const Regex git(
      R"((?i)^(?:(?:show|read|check|list|get|look at|give)\b(?: \w+){0,4} (?:git (?:log|history)|commits|commit (?:log|history))\b|git log\b))");
  if (auto command = command_in(request)) return {std::move(*command)};
  if (has_match(git, request)) return {{ToolName::git_log, ""}};
  for (auto& [tool, argument] :
       std::array{std::pair(ToolName::remind, reminder_in(request)),
                  std::pair(ToolName::notify, without_end_mark(captured(notify, request))),
                  std::pair(ToolName::report, without_end_mark(captured(report, request))),
                  std::pair(ToolName::remember, fact_in(request, is_asked_politely))}) {
    if (!argument.empty()) return {{tool, std::move(argument)}};
  }
  return files_in(request);
}

/// Nothing unless it asks for a deed rather than for words.
std::optional<Errand> errand_in(std::string_view clause) {
  static const Regex on_this_machine(
      R"((?i)^(?:(?:run|execute|delete|remove|erase|rename|move|copy|create|make|list|count|clean(?: up)?|clear|build|compile|zip|unzip|format|kill|restart|edit|update|find)\b.{0,60}?(?:\b(?:files?|folders?|director(?:y|ies)|tests?|scripts?|build|command|process|server|repo(?:sitory)?|branch|packages?|linter|logs?|cache|disk)\b|\w\.[a-z]{1,4}\b|/\w)|(?:install|uninstall|sudo|rm)\s+\S|(?:commit|push|merge|deploy) (?:the|my|this|it|everything|all|to)\b|run (?:ls|git|make|npm|cargo|pytest|python3?|rm|cat|echo|curl|df|du|pwd|date)\b))");
  static const Regex beyond_reach(
      R"((?i)^(?:(?:send|forward|post|tweet|publish|upload|download|book|reserve|order|buy|purchase|pay|transfer|cancel|schedule|submit|delete|erase|forget|unlock|print)\s+(?:an?|the|my|me|us|this|that|it|some|all|two|him|her|them|everything|\$?\d+|(?-i:[A-Z]\w+))\b|(?:email|e-mail|text|message|call|phone|ring|invite) (?:an?|my|the|him|her|them|(?-i:[A-Z]\w+))\b|(?:turn|switch) (?:on|off|the|my)\b|(?:add|put)\b.{1,60}\b(?:my|the) calendar\b|set (?:an?|my|the) (?:alarm|timer|thermostat)))");
  static const Regex idiom(
      R"((?i)^(?:call it\b|send (?:my|me) (?:love|regards|luck)|pay (?:it )?no|buy that|forget (?:it|that)\W*$|send me \w+ (?:joke|story|poem|summary|idea|tip|recipe|example)s?\b))");
  static const Regex for_words(
      R"((?i)\b(?:pros and cons|a list of|my notes|(?:script|program) that)\b)");
  static const Regex may_be_for_words(R"((?i)^(?:find|list|make|create|count|format)\b)");
  static const Regex comment(
      R"((?i)^(?:summari[sz]e|check|what does)\b|\s(?:and|then) (?:tell|summari[sz]e|explain|say|find|list|see|let)\b|[.,:]\s+\w.*\?\s*$)");
  const std::string_view request = without_courtesies(clause);
  Errand errand{.text = without_end_mark(request)};
  errand.calls = calls_in_request(request, request.size() < trim(clause).size());
  if (!errand.calls.empty()) {
    const ToolName tool = errand.calls.front().tool;
    errand.wants_comment =
        (tool == ToolName::read_file || tool == ToolName::git_log) && has_match(comment, request);
  } else if (has_match(on_this_machine, request)) {
    errand.wants_comment = has_match(may_be_for_words, request);
    if (errand.wants_comment && has_match(for_words, request)) return std::nullopt;
    errand.cued = {ToolName::command};
  } else if (!has_match(beyond_reach, request) || has_match(idiom, request)) {
    return std::nullopt;
  }
  return errand;
}

/// Where a later errand could begin, outside backquotes.
std::vector<ByteRange> joints_in(std::string_view text) {
  static const Regex joint(
      R"((?i)(?:[,;.]\s*|\s)(?:and )?(?:then|after that,?)\s+|,? and (?:also )?|[.;] +)");
  std::vector<ByteRange> joints = joint.find_all(text);
  std::erase_if(joints, [&](ByteRange range) {
    return std::ranges::count(text.substr(0, range.begin), '`') % 2 == 1;
  });
  return joints;
}

/// Whether `next` may be no errand, but more of what `first` is to note down: "remind me to pull
/// and then run the tests".
bool may_be_its_content(const Errand& first, const Errand& next) {
  const auto notes_down = [](const Errand& errand) {
    return !errand.calls.empty() &&
           std::ranges::contains(std::array{ToolName::remember, ToolName::remind, ToolName::notify},
                                 errand.calls.front().tool);
  };
  return notes_down(first) && !notes_down(next) && !next.text.contains('`');
}

}  // namespace

std::optional<ToolName> tool_named(std::string_view name) {
  const auto* found = std::ranges::find(kToolNames, name);
  if (found == kToolNames.end()) return std::nullopt;
  return static_cast<ToolName>(found - kToolNames.begin());
}

std::vector<Errand> errands_in(std::string_view text) {
  constexpr std::size_t kLongestRequest = 4000;
  if (text.size() > kLongestRequest) return {};
  // A command must reach the shell as it was typed.
  const std::string plain = text.contains('`') ? std::string(trim(text))
                                               : straighten_punctuation(std::string(trim(text)));
  const std::string_view whole = plain;
  std::vector<Errand> errands;
  std::size_t begin = 0;
  for (const ByteRange joint : joints_in(whole)) {
    std::optional<Errand> first = errand_in(whole.substr(begin, joint.begin - begin));
    const std::optional<Errand> next = errand_in(whole.substr(joint.end));
    // "Remind me to wash up and call Mum" is one errand.
    const bool is_plain_and = !fold_case(joint.of(whole)).contains("th");
    const bool ends_a_sentence = joint.of(whole).starts_with('.');
    if (!first || !next || (is_plain_and && next->calls.empty()) ||
        (!ends_a_sentence && may_be_its_content(*first, *next)) ||
        errands.size() + 1 == kMostErrands)
      continue;
    errands.push_back(std::move(*first));
    begin = joint.end;
  }
  if (std::optional<Errand> last = errand_in(whole.substr(begin)))
    errands.push_back(std::move(*last));
  return errands;
}

bool asks_about_work(std::string_view text) {
  static const Regex work(
      R"((?i)\b(?:(?:did|have|had|has)(?:n'?t)? (?:we|i|you|they|anyone|the \w+(?: \w+)?)(?: \w+)? (?:finish|fix|merg|commit|ship|land|push|implement|complet|releas|resolv|(?:get|got)\b.{1,60}\b(?:done|working)|work on|change)\w*|(?:is|was|were|are|has|have) (?:the |our |my )?(?:\S+ ){1,4}(?:been )?(?:fixed|finished|merged|committed|shipped|done(?: yet)?\W*$|in yet)|(?:which|what|last|latest) commits?)\b)");
  return has_match(work, text);
}

bool speaks_of_software(std::string_view text) {
  static const Regex software(
      R"((?i)\b(?:fix|merg|commit|ship|push|implement|releas|bug|code|branch|git|test)\w*)");
  return has_match(software, text);
}

std::string_view way_to_ask_for(std::string_view text, std::span<const Errand> errands) {
  static const Regex forgetting(R"((?i)^(?:forget\b|(?:delete|erase)\b.*\b(?:memory|you know)\b))");
  static const Regex cancelling(R"((?i)^(?:cancel|delete|erase)\b.*\breminders?\b)");
  static const Regex reminding(R"((?i)\bremind me (?:to|at|in|on|tomorrow|tonight|next)\b)");
  for (const Errand& errand : errands) {
    if (!errand.calls.empty()) continue;
    if (has_match(cancelling, errand.text))
      return "`keepstone assistant record` lists reminders, and `keepstone assistant done ID` ends "
             "one.";
    if (has_match(forgetting, errand.text))
      return "Only you can erase memory, with `keepstone forget --matching WORDS`.";
  }
  if (!errands.empty() || !has_match(reminding, text)) return {};
  return "I set no reminder. For one, begin a message with \"Remind me\".";
}

}  // namespace keepstone
