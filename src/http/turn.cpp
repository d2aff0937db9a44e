#include "http/turn.h"

#include "access/pauses.h"
#include "base/text.h"
#include "memory/decisions.h"

namespace keepstone {
namespace {

constexpr std::size_t kQueryBytes = 1000;

}  // namespace

std::string Turn::conversation(const ChatTurn* answer) const {
  if (!given_conversation.empty()) return given_conversation;
  const ChatTurn* opening = chat.first_answer ? &*chat.first_answer : answer;
  return opening != nullptr ? chat.conversation(token, *opening) : "";
}

Result<std::string> Turn::recall(Task& task) const {
  std::string_view query = trim(chat.last_question);
  if (query.size() > kQueryBytes) query = query.substr(0, character_start(query, kQueryBytes));
  if (query.empty()) return "";
  Json input = {{"query", query}, {"budget", home.settings().injected_tokens}};
  if (const std::string name = conversation(nullptr); !name.empty()) input["conversation"] = name;
  const Result<Json> reply = invoke(*find_operation("context"), input, caller, home, task);
  if (reply) return std::string(text_at(*reply, "text"));
  if (reply.error().code == Errc::forbidden) return std::unexpected(reply.error());
  task.notice("No memory was added to this chat. " + reply.error().message);
  return "";
}

void Turn::warn_ahead(Task& task) const {
  if (!may_record()) return;
  if (const auto pauses = Pauses::load(home.registry()); pauses && pauses->since) {
    task.notice(
        "This chat is not recorded. Recording is paused until the owner runs `keepstone resume`.");
  }
  std::string mind = caller.mind;
  if (mind.empty()) mind = caller.grant.minds.empty() ? kPersonalMind : caller.grant.minds.front();
  Session session(home, mind, Lane::reading);
  // `recall` has reported any fault in reading the mind.
  std::ignore = session.read(task, [&](Mind& opened, bool /*is_fallback*/) -> Result<void> {
    if (!TRY(Policy::load(opened)).allows(ConsentKind::storage, caller.grant.name)) {
      task.notice(
          "This chat is not recorded. The mind has no consent to store it. Its owner can run "
          "`keepstone consent grant storage`.");
    }
    return {};
  });
}

Result<void> Turn::record(const RelayedAnswer& completion, Task& task) const {
  if (!may_record() || !completion.is_whole() || chat.turn == 0) return {};
  Json input = {{"conversation", conversation(&completion.answer())}, {"turn", chat.turn}};
  const auto add = [&](const char* key, const std::string& text) {
    if (!trim(text).empty()) input[key] = text;
  };
  add("user", chat.last_question);
  add("assistant", completion.answer().text);
  if (!input.contains("user") && !input.contains("assistant")) return {};
  add("model", completion.model().empty() ? chat.model : completion.model());
  const Result<Json> reply = invoke(*find_operation("record"), input, caller, home, task);
  if (reply) return {};
  return fail(reply.error().code, "This chat is not recorded. {}", reply.error().message);
}

}  // namespace keepstone
