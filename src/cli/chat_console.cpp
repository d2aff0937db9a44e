#include "cli/chat_console.h"

#include <termios.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/chat_text.h"
#include "cli/questions.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostNoticesRemembered = 1000;

std::atomic<bool> chat_must_stop = false;
std::atomic<bool> chat_must_end = false;

/// A second signal before the first was heeded ends the process, as it does for any command.
void on_chat_signal(int number) {
  if (number == SIGTERM) chat_must_end = true;
  if (!chat_must_stop.exchange(true)) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

ChatConsole::ChatConsole(const CommandLine& line, Home& home, const Terminal& out,
                         const Terminal& err)
    : caller_(Caller::owner(line.mind)),
      home_(&home),
      out_(&out),
      err_(&err),
      is_attended_(!line.json && isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1),
      bar_(err) {
  struct sigaction action{};
  action.sa_handler = on_chat_signal;
  sigaction(SIGINT, &action, &usual_interrupt_);
  sigaction(SIGTERM, &action, &usual_termination_);
}

ChatConsole::~ChatConsole() {
  sigaction(SIGINT, &usual_interrupt_, nullptr);
  sigaction(SIGTERM, &usual_termination_, nullptr);
}

const std::atomic<bool>& ChatConsole::stop() { return chat_must_stop; }

bool ChatConsole::go_on() {
  chat_must_stop = false;
  return !chat_must_end;
}

Result<Json> ChatConsole::call(std::string_view operation, const Json& input, bool streams,
                               const AnswerFollower& follower) {
  bool shows_waiting = streams && err_->is_interactive();
  if (shows_waiting) err_->write(err_->paint("…", Tone::faint));
  const auto clear_line = [&] {
    if (std::exchange(shows_waiting, false)) err_->write("\r\x1B[K");
    bar_.clear();
  };
  ChatText text(*out_);
  bool has_text = false;
  Task task{.cancel = follower.stop != nullptr ? follower.stop : &chat_must_stop};
  task.on_progress = [&](const Progress& progress) {
    if (!has_text) bar_.update(progress);
  };
  const auto pass_on = [&](std::string_view piece) {
    has_text = true;
    clear_line();
    if (streams) text.write(piece);
    if (follower.on_text) follower.on_text(piece);
  };
  if (streams || follower.on_text) task.on_text = pass_on;
  if (is_attended_) {
    task.ask_secret = [&](std::string_view question) {
      clear_line();
      return ask_secret(*err_, question);
    };
  }
  const Operation* named = find_operation(operation);
  invariant(named != nullptr);
  Result<Json> reply = invoke(*named, input, caller_, *home_, task);
  clear_line();
  if (task.on_text && reply && !has_text) pass_on(text_at(*reply, "text"));
  text.finish();
  notices_.append_range(task.notices);
  return reply;
}

void ChatConsole::catch_breath() {
  const Result<void> caught = home_->catch_breath();
  if (!caught && !std::ranges::contains(notices_, caught.error().message))
    notices_.push_back(caught.error().message);
}

void ChatConsole::settle() {
  catch_breath();
  if (shown_.size() > kMostNoticesRemembered) shown_.clear();
  for (const std::string& notice : std::exchange(notices_, {})) {
    if (shown_.insert(notice).second) err_->note(notice);
  }
}

void ChatConsole::say(std::string_view text, Tone tone) const {
  err_->write(wrap(err_->paint(text, tone), 0, err_->width()));
}

void ChatConsole::complain(const Error& error) const { err_->complain(error.message); }

std::optional<std::string> ChatConsole::ask(const std::string& question) const {
  if (!is_attended_ || chat_must_stop) return std::nullopt;
  tcflush(STDIN_FILENO, TCIFLUSH);
  const Result<std::string> answer = keepstone::ask(*err_, question, &chat_must_stop);
  if (!answer) err_->write("\n");
  return answer && !chat_must_stop ? std::optional(fold_case(*answer)) : std::nullopt;
}

}  // namespace keepstone
