#include "http/chat.h"

#include "base/crypto.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// Of one answer, or one event. A reply with more is passed on, and not recorded.
constexpr std::size_t kMostKept = std::size_t{16} << 20;

/// Null if there is none.
std::string text_of(const Json& message) {
  const Json& content = value_at(message, "content");
  if (!content.is_array()) return std::string(text_at(message, "content"));
  std::vector<std::string_view> texts;
  for (const Json& part : content) {
    if (text_at(part, "type") == "text") texts.push_back(text_at(part, "text"));
  }
  return join(texts, "\n");
}

/// Adds a message, or a streamed part of one.
void extend(ChatTurn& utterance, const Json& message) {
  utterance.text += text_of(message);
  for (const Json& call : value_at(message, "tool_calls")) {
    const std::string_view id = text_at(call, "id");
    if (!id.empty() && !std::ranges::contains(utterance.tool_call_ids, id)) {
      utterance.tool_call_ids.emplace_back(id);
    }
  }
}

bool is_question(const Json& message) { return text_at(message, "role") == "user"; }

}  // namespace

Result<Chat> Chat::read(const Json& request) {
  const Json& messages = value_at(request, "messages");
  if (!messages.is_array()) {
    return fail(Errc::usage, "A chat request must be a JSON object with a list of `messages`.");
  }
  Chat chat{.model = std::string(text_at(request, "model"))};
  for (const Json& message : messages) {
    if (is_question(message)) {
      chat.last_question = text_of(message);
      if (++chat.turn == 1) chat.first_question = chat.last_question;
    } else if (chat.turn > 0 && !chat.first_answer && text_at(message, "role") == "assistant") {
      // A greeting before the first question is the client's own, and the same in every chat.
      extend(chat.first_answer.emplace(ChatTurn{}), message);
    }
  }
  return chat;
}

std::string Chat::conversation(std::string_view key, const ChatTurn& opening) const {
  const Hash hash =
      hmac(sha256({"keepstone conversation", key}),
           {trim(first_question), trim(opening.text), join(opening.tool_call_ids, " ")});
  return to_hex(bytes_of(hash).substr(0, 16));
}

void add_to_last_question(Json& request, const std::string& memory) {
  for (Json& message : std::views::reverse(request["messages"].get_ref<Json::array_t&>())) {
    if (!is_question(message)) continue;
    Json& content = message["content"];
    if (content.is_array()) {
      content.insert(content.begin(), Json{{"type", "text"}, {"text", memory}});
    } else {
      content = fmt("{}\n\n{}", trim(memory), text_at(message, "content"));
    }
    return;
  }
}

void RelayedAnswer::read_whole(std::string_view body) {
  read_choice(body, "message");
  is_finished_ = has_choice_;
}

void RelayedAnswer::read_events(std::string_view bytes) {
  for (const char byte : bytes) {
    if (has_failed_ || is_done_) return;
    const bool ends_pair = std::exchange(follows_return_, byte == '\r') && byte == '\n';
    if (ends_pair) continue;
    if (byte == '\n' || byte == '\r') {
      read_line();
      line_.clear();
    } else {
      line_ += byte;
    }
    has_failed_ |= line_.size() + event_.size() + answer_.text.size() > kMostKept;
  }
}

void RelayedAnswer::read_line() {
  constexpr std::string_view kData = "data:";
  if (line_.starts_with(kData)) {
    const std::string_view data = trim(std::string_view(line_).substr(kData.size()));
    is_done_ = data == "[DONE]";
    event_.append(data).push_back('\n');
    has_failed_ |= is_done_ && !has_choice_;
  } else if (line_.empty()) {
    if (!trim(event_).empty()) read_choice(event_, "delta");
    event_.clear();
  }
}

void RelayedAnswer::read_choice(std::string_view json, std::string_view key) {
  const Json reply = parse_json(json).value_or(Json());
  has_failed_ |= !reply.is_object() || !value_at(reply, "error").is_null();
  if (model_.empty()) model_ = text_at(reply, "model");
  for (const Json& choice : value_at(reply, "choices")) {
    if (const Json& index = value_at(choice, "index"); !index.is_null() && index != 0) continue;
    has_choice_ |= value_at(choice, key).is_object();
    extend(answer_, value_at(choice, key));
    const std::string_view reason = text_at(choice, "finish_reason");
    is_finished_ |= !reason.empty();
    has_failed_ |= reason == "error";
  }
}

}  // namespace keepstone
