#include "http/upstream.h"

#include "base/text.h"

namespace keepstone {
namespace {

/// Beyond this, a slow client slows the upstream down.
constexpr std::size_t kMostUnread = std::size_t{1} << 20;

}  // namespace

UpstreamCall::UpstreamCall(Network network, Download download, std::optional<std::string> body,
                           std::function<bool()> is_unwanted)
    : body_(std::move(body)),
      is_unwanted_(std::move(is_unwanted)),
      thread_(&UpstreamCall::run, this, std::move(network), std::move(download)) {}

UpstreamCall::~UpstreamCall() {
  {
    const std::scoped_lock lock(mutex_);
    hanging_up_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void UpstreamCall::run(const Network& network, Download download) {
  const Task task{.cancel = &hanging_up_};
  if (body_) download.body = *body_;
  download.on_answer = [this](int status, const std::string& media_type) {
    const std::scoped_lock lock(mutex_);
    head_ = {status, media_type};
    changed_.notify_all();
  };
  download.receive = [&](std::int64_t /*offset*/, std::string_view bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return unread_.size() < kMostUnread || hanging_up_; });
    unread_ += bytes;
    changed_.notify_all();
    return task.keep_going();
  };
  Result<void> end;
  try {
    end = network(download, task);
  } catch (const std::exception& thrown) {
    end = std::unexpected(error_for(thrown));
  }
  if (!end) {
    end = fail(Errc::unreachable,
               "The chat upstream gave no whole answer: {} Check that it is running, and that the "
               "setting chat_upstream names it.",
               end.error().message);
  }
  const std::scoped_lock lock(mutex_);
  end_ = std::move(end);
  changed_.notify_all();
}

Result<void> UpstreamCall::wait(std::unique_lock<std::mutex>& lock,
                                const std::function<bool()>& is_ready) {
  while (!is_unwanted_()) {
    if (changed_.wait_for(lock, std::chrono::milliseconds(100),
                          [&] { return is_ready() || end_.has_value(); })) {
      return is_ready() ? Result<void>() : *end_;
    }
  }
  return fail(Errc::interrupted, "The chat was stopped before its reply was whole. Send it again.");
}

Result<UpstreamCall::Head> UpstreamCall::head() {
  std::unique_lock lock(mutex_);
  TRY(wait(lock, [this] { return head_.has_value(); }));
  invariant(head_.has_value());
  return *head_;
}

Result<std::string> UpstreamCall::next() {
  std::unique_lock lock(mutex_);
  TRY(wait(lock, [this] { return !unread_.empty(); }));
  changed_.notify_all();
  return std::exchange(unread_, {});
}

Result<std::string> UpstreamCall::rest(std::size_t most_bytes) {
  std::string all;
  while (all.size() <= most_bytes) {
    const std::string piece = TRY(next());
    if (piece.empty()) return all;
    all += piece;
  }
  return fail(Errc::unreachable, "The chat upstream sent over {} at once. Ask it to stream.",
              format_size(static_cast<std::int64_t>(most_bytes)));
}

}  // namespace keepstone
