#pragma once

#include <atomic>
#include <csignal>
#include <optional>
#include <set>
#include <string>

#include "cli/command_line.h"
#include "cli/progress_bar.h"

namespace keepstone {

/// Follows an answer beside the screen.
struct AnswerFollower {
  /// Stops the call, in place of Ctrl-C.
  const std::atomic<bool>* stop = nullptr;
  std::function<void(std::string_view)> on_text;
};

/// What a conversation on the command line works through: calls as the owner, notices and errors,
/// questions, and Ctrl-C, which while this lives stops one call rather than the program.
class ChatConsole {
 public:
  ChatConsole(const CommandLine& line, Home& home, const Terminal& out, const Terminal& err);
  ChatConsole(const ChatConsole&) = delete;
  ChatConsole& operator=(const ChatConsole&) = delete;
  ~ChatConsole();

  /// With `streams`, the text of an answer is shown as it comes. Its notices wait for `settle`.
  [[nodiscard]] Result<Json> call(std::string_view operation, const Json& input,
                                  bool streams = false, const AnswerFollower& follower = {});
  /// Shows the notices that have not been shown before, and does the writing that was put off.
  void settle();
  void catch_breath();

  void say(std::string_view text, Tone tone = Tone::plain) const;
  void complain(const Error& error) const;

  /// Whether a person both types the input and sees the questions.
  [[nodiscard]] bool is_attended() const { return is_attended_; }
  /// Keys pressed before the question showed do not answer it. Nothing at Ctrl-C or Ctrl-D.
  [[nodiscard]] std::optional<std::string> ask(const std::string& question) const;

  /// Set by Ctrl-C and by a request to end. `go_on` clears it, and is false after the second.
  [[nodiscard]] static const std::atomic<bool>& stop();
  [[nodiscard]] static bool go_on();

  [[nodiscard]] const Terminal& out() const { return *out_; }
  [[nodiscard]] const Terminal& err() const { return *err_; }

 private:
  Caller caller_;
  Home* home_;
  const Terminal* out_;
  const Terminal* err_;
  bool is_attended_;
  ProgressBar bar_;
  std::vector<std::string> notices_;
  std::set<std::string> shown_;
  struct sigaction usual_interrupt_{};
  struct sigaction usual_termination_{};
};

}  // namespace keepstone
