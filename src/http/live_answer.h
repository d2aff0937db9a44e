#pragma once

#include <functional>

#include "base/task.h"
#include "http/message.h"

namespace keepstone {

inline constexpr std::string_view kEventStream = "text/event-stream";
/// Names a streamed turn's place on the work board.
inline constexpr std::string_view kWorkHeader = "Keepstone-Work";

/// One turn of the assistant, and the client that waits for it. The turn has a thread of its own,
/// so a client that reads slowly never holds the model.
struct LiveAnswer {
  Task& task;
  /// Takes the turn, with `task`. It must not throw.
  std::function<Result<Json>()> take_turn;
  std::function<bool()> client_is_gone;
  /// Sets the task's `cancel`.
  std::function<void()> stop;

  /// Both return once the turn has ended, which they ask for as soon as the client has gone.
  [[nodiscard]] HttpReply whole() const;
  /// As `text` events, and then one `done` or `error`. False if the client did not get them all.
  [[nodiscard]] bool stream(const SendBytes& send) const;
};

[[nodiscard]] bool wants_events(const HttpRequest& request);

}  // namespace keepstone
