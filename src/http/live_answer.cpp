#include "http/live_answer.h"

#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::chrono::milliseconds kLookForClientEvery{50};
/// A model may read for minutes before its first word, and proxies close a silent connection.
constexpr std::chrono::seconds kLongestSilence{15};

/// How many bytes at the end begin a character whose other bytes are still to come.
std::size_t unfinished_bytes(std::string_view text) {
  if (text.empty()) return 0;
  const std::string_view last = text.substr(character_start(text, text.size() - 1));
  return last.size() < 4 && !is_utf8(last) ? last.size() : 0;
}

/// Text on its way from the turn's thread to the connection's.
class Outbox {
 public:
  struct Taken {
    std::string text;
    bool is_last = false;
  };

  void add(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    text_ += text;
    changed_.notify_one();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_one();
  }

  /// Whole characters, or nothing if none came in time.
  Taken take() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLookForClientEvery,
                      [this] { return is_closed_ || text_.size() > unfinished_bytes(text_); });
    const std::size_t size = text_.size() - (is_closed_ ? 0 : unfinished_bytes(text_));
    Taken taken{text_.substr(0, size), is_closed_};
    text_.erase(0, size);
    return taken;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string text_;
  bool is_closed_ = false;
};

/// `pass_on` gets the new text, which may be empty, at every look. False means the client has gone.
Result<Json> follow_turn(const LiveAnswer& answer, const SendBytes& pass_on) {
  Outbox outbox;
  answer.task.on_text = [&outbox](std::string_view text) { outbox.add(text); };
  auto turn = std::async(std::launch::async, [&] {
    Result<Json> reply = answer.take_turn();
    outbox.close();
    return reply;
  });
  for (bool has_ended = false; !has_ended;) {
    const auto [text, is_last] = outbox.take();
    const bool is_heard = !answer.client_is_gone() && pass_on(text);
    if (!is_heard) answer.stop();
    has_ended = is_last || !is_heard;
  }
  Result<Json> reply = turn.get();
  answer.task.on_text = nullptr;
  return reply;
}

std::string server_event(std::string_view name, const Json& data) {
  return fmt("event: {}\ndata: {}\n\n", name, to_line(data));
}

}  // namespace

HttpReply LiveAnswer::whole() const {
  const Result<Json> reply = follow_turn(*this, [](std::string_view) { return true; });
  return reply ? json_reply(*reply) : error_reply(reply.error(), task.notices);
}

bool LiveAnswer::stream(const SendBytes& send) const {
  auto last_sent = std::chrono::steady_clock::now();
  const Result<Json> reply = follow_turn(*this, [&](std::string_view text) {
    const auto now = std::chrono::steady_clock::now();
    if (text.empty() && now - last_sent < kLongestSilence) return true;
    last_sent = now;
    return send(text.empty() ? ":\n\n" : server_event("text", text));
  });
  if (reply) return send(server_event("done", *reply));
  Json failure = to_json(reply.error());
  failure["notices"] = task.notices;
  return send(server_event("error", failure));
}

bool wants_events(const HttpRequest& request) {
  return fold_case(request.header("Accept").value_or("")).contains(kEventStream);
}

}  // namespace keepstone
