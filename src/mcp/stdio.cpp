#include "mcp/stdio.h"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <list>
#include <thread>

#include "base/text.h"
#include "mcp/protocol.h"
#include "mcp/stdio_lines.h"

namespace keepstone {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// How long one call may keep the process alive once its input has ended.
constexpr auto kGrace = 3s;
/// Beyond this, input waits in its pipe.
constexpr std::size_t kMostQueued = 256;
constexpr int kNudge = SIGURG;

/// The replies to one line.
struct Replies {
  bool is_batch = false;
  std::size_t awaited = 1;
  Json given = Json::array();
};

struct Job {
  Json message;
  std::shared_ptr<Replies> replies;
  std::atomic<bool> cancel = false;
  /// The client has cancelled it, and must get no reply.
  std::atomic<bool> is_withdrawn = false;
};

/// One thread reads and answers what is quick. Another does, in order, all that touches memory.
class Server {
 public:
  Server(Home& home, StdioLines& lines, std::function<Result<Caller>()> identify)
      : home_(home), lines_(lines), identify_(std::move(identify)) {}

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    std::unique_lock lock(mutex_);
    for (Job& job : jobs_) job.cancel = true;
    is_stopping_ = true;
    changed_.notify_all();
    while (!changed_.wait_for(lock, 250ms, [this] { return has_stopped_; })) nudge();
    lock.unlock();
    worker_.join();
  }

  void run() {
    Clock::time_point last_read = Clock::now();
    while (!lines_.is_over()) {
      bool wants_input = false;
      {
        const std::scoped_lock lock(mutex_);
        if (lines_.has_ended() && jobs_.empty()) return;
        if (lines_.has_ended() && Clock::now() - std::max(last_read, started_.load()) > kGrace) {
          for (Job& job : jobs_) job.cancel = true;
        }
        if (!jobs_.empty() && jobs_.front().cancel) nudge();
        wants_input = !lines_.has_ended() && jobs_.size() < kMostQueued;
      }
      lines_.read(wants_input, wants_input ? 250 : 5,
                  [this](std::string_view line, bool is_too_long) { take(line, is_too_long); });
      if (wants_input) last_read = Clock::now();
    }
  }

 private:
  /// Only a signal ends a wait for a file's lock.
  void nudge() { pthread_kill(worker_.native_handle(), kNudge); }

  void take(std::string_view line, bool is_too_long) {
    if (is_too_long) {
      const std::string_view why = "A message can be up to 16 MB. Send less at a time.";
      lines_.send(to_line(refusal(nullptr, RpcCode::invalid_request, why, 413).message));
      return;
    }
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (trim(line).empty()) return;
    auto parsed = parse_messages(line, agreed_);
    if (!parsed) {
      lines_.send(to_line(parsed.error().message));
    } else if (parsed->is_array()) {
      const auto replies = std::make_shared<Replies>(true, parsed->size());
      for (Json& message : *parsed) dispatch(std::move(message), replies);
    } else {
      dispatch(std::move(*parsed), std::make_shared<Replies>());
    }
  }

  void dispatch(Json message, const std::shared_ptr<Replies>& replies) {
    if (needs_memory(message)) {
      const std::scoped_lock lock(mutex_);
      jobs_.emplace_back(std::move(message), replies);
      changed_.notify_one();
      return;
    }
    if (text_at(message, "method") == "notifications/cancelled")
      withdraw(value_at(value_at(message, "params"), "requestId"));
    Json reply = answer(message, std::atomic<bool>());
    const std::string_view agreed = text_at(value_at(reply, "result"), "protocolVersion");
    if (!agreed.empty()) agreed_ = agreed;
    deliver(std::move(reply), *replies);
  }

  void withdraw(const Json& id) {
    const std::scoped_lock lock(mutex_);
    for (Job& job : jobs_) {
      if (value_at(job.message, "id") != id) continue;
      job.is_withdrawn = true;
      job.cancel = true;
    }
  }

  [[nodiscard]] Json answer(const Json& message, const std::atomic<bool>& cancel) const {
    return answer_message(message, {home_, kMcpRevisions, identify_, cancel}).message;
  }

  void deliver(Json reply, Replies& replies) {
    {
      const std::scoped_lock lock(mutex_);
      if (!reply.is_null()) replies.given.push_back(std::move(reply));
      if (--replies.awaited > 0 || replies.given.empty()) return;
    }
    lines_.send(to_line(replies.is_batch ? replies.given : replies.given.front()));
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (!is_stopping_) {
      changed_.wait_for(lock, 1s, [this] { return is_stopping_ || !jobs_.empty(); });
      if (!jobs_.empty()) {
        const Job& job = jobs_.front();
        started_ = Clock::now();
        lock.unlock();
        Json reply = answer(job.message, job.cancel);
        // A client that is slow to read is no reason to cancel what is queued.
        started_ = Clock::time_point::max();
        deliver(job.is_withdrawn ? Json() : std::move(reply), *job.replies);
        started_ = Clock::now();
        lock.lock();
        jobs_.pop_front();
      }
      lock.unlock();
      std::ignore = home_.catch_breath();
      lock.lock();
    }
    has_stopped_ = true;
    changed_.notify_all();
  }

  Home& home_;
  StdioLines& lines_;
  std::function<Result<Caller>()> identify_;
  /// By the handshake, if there was one. The reading thread's own.
  std::string agreed_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The first is being done, since `started_`.
  std::list<Job> jobs_;
  std::atomic<Clock::time_point> started_ = Clock::time_point::max();
  bool is_stopping_ = false;
  bool has_stopped_ = false;
  std::thread worker_{[this] { work(); }};
};

}  // namespace

Result<void> serve_mcp_on_stdio(Home& home, const std::string& agent, const std::string& mind,
                                const std::atomic<bool>& interrupted) {
  StdioLines lines(TRY(StdioLines::take_standard_output()), interrupted);
  struct sigaction wake{};
  wake.sa_handler = [](int) {};
  sigaction(kNudge, &wake, nullptr);
  // Afresh for each call, so that a revocation holds at once.
  const auto identify = [&] {
    return Caller::agent(home.registry(), agent, "mcp", current_folder(), mind);
  };
  Server(home, lines, identify).run();
  return {};
}

}  // namespace keepstone
