#include "assistant/history.h"

#include "assistant/conversation.h"
#include "assistant/wording.h"
#include "recall/inquiry.h"
#include "recall/tokens.h"

namespace keepstone {
namespace {

constexpr std::int64_t kMostPastTurns = 6;
constexpr std::size_t kFewestPastTurns = 2;
constexpr std::size_t kLongestPastText = 700;
/// One turn in this many may start the history.
constexpr int kTurnsInABlock = 3;

std::string as_history(std::string_view answer) {
  static const Regex unwanted(
      R"((?s)\n```.*```|(?:[^.!?\n]|[.!?]\S)*[.!?]?["')]*(?: \[[0-9A-Z]{10}\])* \[unverified\]| ?\[[0-9A-Z]{10}\])");
  const std::string kept = without_matches(unwanted, answer);
  return trim(kept).empty() ? "I am not sure." : abridged(trim(kept), kLongestPastText);
}

}  // namespace

Result<std::vector<PastTurn>> recent_history(Store& store, std::int64_t budget) {
  const std::vector<Item> turns = TRY(recent_turns(store, Scope::automatic(), 2 * kMostPastTurns));
  std::vector<PastTurn> history;
  for (const Item& answer : turns | std::views::reverse) {
    const auto question = std::ranges::find(turns, trace_of(answer), &Item::id);
    if (role_of(answer.body) != Role::assistant || question == turns.end() ||
        (!history.empty() && history.back().question.id() == question->id()))
      continue;
    PastTurn turn{*question, answer, abridged(question->text(), kLongestPastText),
                  as_history(answer.text())};
    budget -= count_tokens(turn.asked) + count_tokens(turn.answered);
    if (budget < 0) break;
    history.push_back(std::move(turn));
  }
  const bool is_whole = std::ssize(turns) < 2 * kMostPastTurns && budget >= 0;
  while (!is_whole && history.size() > kFewestPastTurns &&
         history.back().question.id().bytes.back() % kTurnsInABlock != 0)
    history.pop_back();
  std::ranges::reverse(history);
  return history;
}

}  // namespace keepstone
