#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace keepstone {

/// What an assistant said in one message.
struct ChatTurn {
  std::string text;
  std::vector<std::string> tool_call_ids;
};

/// What memory needs of a request in OpenAI's chat format.
struct Chat {
  /// How many messages are the user's.
  std::int64_t turn = 0;
  std::string first_question;
  std::string last_question;
  std::optional<ChatTurn> first_answer;
  std::string model;

  /// Fails with `usage` unless there is a list of messages. The rest is the upstream's to judge.
  [[nodiscard]] static Result<Chat> read(const Json& request);

  /// The same for every request of one conversation, since each repeats its opening. Keyed, so that
  /// the name, which outlives erasure, confirms no guess at the text.
  [[nodiscard]] std::string conversation(std::string_view key, const ChatTurn& opening) const;
};

/// Puts `memory` before the content of the last user message.
void add_to_last_question(Json& request, const std::string& memory);

/// Gathers the first choice of a reply.
class RelayedAnswer {
 public:
  /// A reply that came in one piece.
  void read_whole(std::string_view body);
  /// The next bytes of a stream of server-sent events, cut anywhere.
  void read_events(std::string_view bytes);

  /// Whether the model finished, and no error came.
  [[nodiscard]] bool is_whole() const { return (is_finished_ || is_done_) && !has_failed_; }
  /// Whether the stream's closing event has come.
  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] const ChatTurn& answer() const { return answer_; }
  [[nodiscard]] const std::string& model() const { return model_; }

 private:
  void read_line();
  void read_choice(std::string_view json, std::string_view key);

  ChatTurn answer_;
  std::string model_;
  std::string line_;
  std::string event_;
  bool follows_return_ = false;
  bool has_choice_ = false;
  bool is_finished_ = false;
  bool is_done_ = false;
  bool has_failed_ = false;
};

}  // namespace keepstone
