#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <mutex>
#include <string>
#include <string_view>

#include "base/files.h"

namespace keepstone {

/// Lines from and to the process that started this one. One thread may read, and any may send.
class StdioLines {
 public:
  static constexpr std::size_t kLongestLine = 16 << 20;

  /// Keeps standard output for `send`. Whatever else is printed goes to standard error from now on.
  [[nodiscard]] static Result<File> take_standard_output() {
    File output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "standard output");
    if (output.descriptor() < 0) return system_failure("write", "standard output");
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return system_failure("write", "standard error");
    std::signal(SIGPIPE, SIG_IGN);
    return output;
  }

  StdioLines(File output, const std::atomic<bool>& interrupted)
      : output_(std::move(output)), interrupted_(interrupted) {}

  /// Whether nobody is left to answer. The input need not end then: another process may hold it.
  [[nodiscard]] bool is_over() const { return is_broken_ || interrupted_ || getppid() != parent_; }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// Waits up to `patience_ms`, then calls `on_line` for each line that has come whole. It is told
  /// if the line was too long to keep.
  void read(bool wants_input, int patience_ms, const auto& on_line) {
    std::array<pollfd, 2> watched{
        {{wants_input && !has_ended_ ? STDIN_FILENO : -1, POLLIN}, {output_.descriptor(), 0}}};
    if (poll(watched.data(), watched.size(), patience_ms) <= 0) return;
    if (watched[1].revents != 0) is_broken_ = true;
    if (watched[0].revents == 0) return;
    const ssize_t count = ::read(STDIN_FILENO, chunk_.data(), chunk_.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
    has_ended_ = count <= 0;
    std::string_view rest =
        has_ended_ ? "\n" : std::string_view(chunk_.data(), static_cast<std::size_t>(count));
    while (!rest.empty()) {
      const std::size_t end = rest.find('\n');
      if (line_.size() <= kLongestLine) line_ += rest.substr(0, end);
      if (end == std::string_view::npos) break;
      rest.remove_prefix(end + 1);
      const std::string line = std::exchange(line_, {});
      on_line(std::string_view(line), line.size() > kLongestLine);
    }
  }

  /// In pieces that cannot block, so that a client which has stopped reading cannot keep us alive.
  void send(std::string line) {
    constexpr int kPatienceMs = 100;
    line += '\n';
    const std::scoped_lock lock(sending_);
    for (std::string_view rest = line; !rest.empty() && !is_broken_;) {
      pollfd wanted{output_.descriptor(), POLLOUT};
      if (poll(&wanted, 1, kPatienceMs) <= 0) {
        if (is_over()) is_broken_ = true;
        continue;
      }
      const ssize_t count =
          write(wanted.fd, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
      if (count >= 0) rest.remove_prefix(static_cast<std::size_t>(count));
      if (count < 0 && errno != EINTR && errno != EAGAIN) is_broken_ = true;
    }
  }

 private:
  File output_;
  const std::atomic<bool>& interrupted_;
  const pid_t parent_ = getppid();
  std::atomic<bool> is_broken_ = false;
  std::mutex sending_;
  bool has_ended_ = false;
  std::array<char, 65536> chunk_{};
  std::string line_;
};

}  // namespace keepstone
