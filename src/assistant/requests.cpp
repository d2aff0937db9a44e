#include "assistant/requests.h"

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
  if (std::string command = captured(quoted, request); !command.empty())
    return ToolCall{ToolName::command, std::move(command), has_match(network, request)};
  if (std::string command = captured(after_colon, request); !command.empty())
    return ToolCall{ToolName::command, std::move(command)};
  return std::nullopt;
}

std::optional<ToolCall> call_in_request(std::string_view request) {
  static const Regex asks_back(
      R"((?i)^(?:remind me (?:again )?(?:what|who|where|when|why|how|which|of|my|the)|remember (?:when|what|who|where|how|why|the time|me)\b))");
  static const Regex remind(
      R"((?is)^(?:remind me|(?:set|add|create) (?:a |me a )?reminder(?: for)?|don't let me forget)\b[:,]?(.+))");
  static const Regex untimed_topic(R"((?i)^remind me about\b\D*$)");
  static const Regex timed(
      R"((?i)\b(?:tomorrow|tonight|next|in an?|\w+day|morning|evening|noon)\b)");
  static const Regex remember(
      R"((?is)^(?:(?:remember|note|keep in mind|don't forget|make a note)(?: that\b| this:|:)|remember\b,?)(.+))");
  static const Regex notify(
      R"((?is)^(?:notify me|(?:send|show|give)(?: me)? a (?:desktop )?notification)(?: that| saying| with|:)?\s(.+))");
  static const Regex report(
      R"((?is)^(?:write|make|prepare|compile|give)(?: me| up)* an? (?:\w+ )?report (?:on|about|of) (.+))");
  static const Regex git(
      R"((?i)^(?:(?:show|read|check|list|get|look at|give)\b(?: \w+){0,4} (?:git (?:log|history)|commits|commit (?:log|history))\b|git log\b))");
  static const Regex file(
      R"((?i)^(?:read|open|show|cat|print|summari[sz]e|look at|check|what(?:'s| is) in|what does)(?: me| out)?(?: (?:the|my))?(?: contents? of)?(?: (?:the )?file)? (?:[`"']([^`"']*[./][^`"']+)[`"']|((?:~|\.{1,2})?/[^\s,;?!]*[^\s,;?!.]|[^\s,;?!:]*\.[a-z][a-z0-9_]{0,9}\b|[\w.-]+/[\w./-]*\w|(?-i:README|Makefile|LICENSE|TODO)\b)))");
  if (has_match(asks_back, request) ||
      (has_match(untimed_topic, request) && !has_match(timed, request)))
    return std::nullopt;
  if (auto command = command_in(request)) return command;
  if (has_match(git, request)) return ToolCall{ToolName::git_log, ""};
  for (const auto& [tool, pattern] :
       {std::pair(ToolName::remind, &remind), std::pair(ToolName::notify, &notify),
        std::pair(ToolName::report, &report)}) {
    if (const std::string argument = without_end_mark(captured(*pattern, request));
        !argument.empty())
      return ToolCall{tool, argument};
  }
  if (const std::string fact = captured(remember, request); !fact.empty()) {
    if (fold_case(fact).starts_with("to "))
      return ToolCall{ToolName::remind, without_end_mark(fact)};
    return ToolCall{ToolName::remember, fact.ends_with('?') ? without_end_mark(fact) + "." : fact};
  }
  if (std::string path = captured(file, request); !path.empty())
    return ToolCall{ToolName::read_file, std::move(path)};
  return std::nullopt;
}

/// Nothing unless it asks for a deed rather than for words.
std::optional<Errand> errand_in(std::string_view clause) {
  static const Regex on_this_machine(
      R"((?i)^(?:(?:run|execute|delete|remove|erase|rename|move|copy|create|make|list|count|clean(?: up)?|clear|build|compile|zip|unzip|format|kill|restart|edit|update|find)\b.{0,60}?(?:\b(?:files?|folders?|director(?:y|ies)|tests?|scripts?|build|command|process|server|repo(?:sitory)?|branch|packages?|linter|logs?|cache|disk)\b|\w\.[a-z]{1,4}\b|/\w)|(?:install|uninstall|sudo|rm)\s+\S|(?:commit|push|merge|deploy) (?:the|my|this|it|everything|all|to)\b|run (?:ls|git|make|npm|cargo|pytest|python3?|rm|cat|echo|curl|df|du|pwd|date)\b))");
  static const Regex beyond_reach(
      R"((?i)^(?:(?:send|forward|post|tweet|publish|upload|download|book|reserve|order|buy|purchase|pay|transfer|cancel|schedule|submit|delete|erase|unlock|print)\s+(?:an?|the|my|me|us|this|that|it|some|all|two|him|her|them|everything|\$?\d+|(?-i:[A-Z]\w+))\b|(?:email|e-mail|text|message|call|phone|ring|invite) (?:an?|my|the|him|her|them|(?-i:[A-Z]\w+))\b|(?:turn|switch) (?:on|off|the|my)\b|(?:add|put)\b.{1,60}\b(?:my|the) calendar\b|set (?:an?|my|the) (?:alarm|timer|thermostat)))");
  static const Regex idiom(
      R"((?i)^(?:call it\b|send (?:my|me) (?:love|regards|luck)|pay (?:it )?no|buy that))");
  static const Regex comment(
      R"((?i)^(?:summari[sz]e|check|what does)\b|\s(?:and|then) (?:tell|summari[sz]e|explain|say|find|list|see|let)\b|[.,:]\s+\w.*\?\s*$)");
  const std::string_view request = without_courtesies(clause);
  Errand errand{.text = without_end_mark(request)};
  if (auto call = call_in_request(request)) {
    errand.wants_comment = (call->tool == ToolName::read_file || call->tool == ToolName::git_log) &&
                           has_match(comment, request);
    errand.calls.push_back(std::move(*call));
  } else if (has_match(on_this_machine, request)) {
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
    if (!first || !next || (is_plain_and && next->calls.empty()) ||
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
      R"((?i)\b(?:(?:did|have|had|has)(?:n'?t)? (?:we|i|you|they|anyone|the \w+(?: \w+)?)(?: \w+)? (?:finish|fix|merg|commit|ship|land|push|implement|complet|releas|resolv|get|got|do\b|done|work on|change)\w*|(?:is|was|were|are|has|have) (?:the |our |my )?(?:\S+ ){1,4}(?:been )?(?:fixed|finished|merged|committed|shipped|done|in yet)|(?:which|what|last|latest) commits?)\b)");
  return has_match(work, text);
}

}  // namespace keepstone
