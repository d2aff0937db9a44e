#include "cli/chat_keyboard.h"

#include <histedit.h>
#include <langinfo.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <clocale>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr int kTurnsInHistory = 1000;
constexpr std::string_view kMarkPastes = "\x1B[?2004h";
constexpr std::string_view kStopMarkingPastes = "\x1B[?2004l";
constexpr std::wstring_view kEndOfPaste = L"\x1B[201~";

/// In another locale libedit would show every letter beyond ASCII as a number.
void use_a_utf8_locale() {
  for (const char* name : {"", "C.UTF-8", "en_US.UTF-8", "UTF-8"}) {
    if (std::setlocale(LC_CTYPE, name) != nullptr &&
        std::string_view(nl_langinfo(CODESET)) == "UTF-8")
      return;
  }
}

bool gives_single_keys() {
  termios modes{};
  return tcgetattr(STDIN_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) == 0;
}

/// The terminal swaps CR and LF while a line is edited, so a Windows line end may be either pair.
std::wstring with_plain_line_ends(std::wstring_view pasted) {
  std::wstring plain;
  for (; !pasted.empty(); pasted.remove_prefix(1)) {
    if (pasted.starts_with(L"\r\n") || pasted.starts_with(L"\n\r")) pasted.remove_prefix(1);
    if (pasted[0] != L'\0') plain += pasted[0] == L'\r' ? L'\n' : pasted[0];
  }
  return plain;
}

}  // namespace

struct ChatKeyboard::State {
  static State& of(EditLine* editor) {
    State* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *state;
  }

  void take_terminal() {
    el_resize(line.get());
    el_set(line.get(), EL_PREP_TERM, 1);
    has_terminal = gives_single_keys();
    if (screen->is_interactive()) screen->write(kMarkPastes);
  }

  void give_terminal_back() const {
    el_set(line.get(), EL_PREP_TERM, 0);
    if (screen->is_interactive()) screen->write(kStopMarkingPastes);
  }

  /// After Ctrl-Z and `fg`, the terminal is as the shell left it.
  void take_terminal_if_lost() {
    if (!has_terminal || gives_single_keys()) return;
    give_terminal_back();
    take_terminal();
    el_set(line.get(), EL_REFRESH);
  }

  /// Nothing at the end of input, or once `stop` is set. It polls, because the signal that sets
  /// `stop` may go to another thread.
  [[nodiscard]] std::optional<char> next_byte() {
    pollfd keyboard{STDIN_FILENO, POLLIN, 0};
    for (int tenths = 1; !*stop; ++tenths) {
      if (poll(&keyboard, 1, 100) > 0) {
        char byte = 0;
        const ssize_t count = ::read(STDIN_FILENO, &byte, 1);
        if (count == 1) return byte;
        if (count == 0 || (errno != EINTR && errno != EAGAIN)) break;
      }
      take_terminal_if_lost();
      if (tenths % 10 == 0) on_idle();
    }
    return std::nullopt;
  }

  std::optional<wchar_t> next_key() {
    const auto is_unfinished = [this] {
      const auto bytes =
          static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(unread[0])));
      const bool has_gone_wrong =
          unread.size() > 1 && std::countl_one(static_cast<unsigned char>(unread.back())) != 1;
      return bytes <= 4 && unread.size() < bytes && !has_gone_wrong;
    };
    while (unread.empty() || is_unfinished()) {
      const std::optional<char> byte = next_byte();
      if (!byte) return std::nullopt;
      unread += *byte;
    }
    std::size_t used = 0;
    const char32_t key = next_character(unread, used);
    unread.erase(0, used);
    return static_cast<wchar_t>(key);
  }

  static int read_key(EditLine* editor, wchar_t* into) {
    const std::optional<wchar_t> key = of(editor).next_key();
    *into = key.value_or(L'\0');
    return key ? 1 : 0;
  }

  static unsigned char take_paste(EditLine* editor, int /*key*/) {
    std::wstring pasted;
    while (!pasted.ends_with(kEndOfPaste)) {
      const std::optional<wchar_t> key = of(editor).next_key();
      if (!key) return CC_EOF;
      pasted += *key;
    }
    pasted.resize(pasted.size() - kEndOfPaste.size());
    el_winsertstr(editor, with_plain_line_ends(pasted).c_str());
    return CC_REFRESH;
  }

  const Terminal* screen;
  const std::atomic<bool>* stop;
  std::function<void()> on_idle;
  std::string prompt = "> ";
  std::string unread;
  bool has_terminal = false;
  /// For libedit's complaints of an unknown terminal, on which it works all the same.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> nowhere{std::fopen("/dev/null", "we"),
                                                          std::fclose};
  std::unique_ptr<History, void (*)(History*)> turns{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> line{nullptr, el_end};
};

ChatKeyboard::ChatKeyboard(const Terminal& screen, const std::atomic<bool>& stop,
                           std::function<void()> on_idle)
    : state_(std::make_unique<State>(&screen, &stop, std::move(on_idle))) {
  use_a_utf8_locale();
  state_->line.reset(
      el_init("keepstone", stdin, stderr, state_->nowhere ? state_->nowhere.get() : stderr));
  EditLine* editor = state_->line.get();
  if (editor == nullptr || !state_->turns) throw std::bad_alloc();
  HistEvent event{};
  history(state_->turns.get(), &event, H_SETSIZE, kTurnsInHistory);
  history(state_->turns.get(), &event, H_SETUNIQUE, 1);
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, +[](EditLine* asking) { return State::of(asking).prompt.data(); });
  el_set(editor, EL_HIST, history, state_->turns.get());
  el_wset(editor, EL_GETCFN, State::read_key);
  el_wset(editor, EL_ADDFN, L"take-paste", L"Insert what is pasted", State::take_paste);
  for (const auto& [keys, action] : {std::pair{"\x1B[200~", "take-paste"},
                                     {"^R", "em-inc-search-prev"},
                                     {"^W", "ed-delete-prev-word"},
                                     {"\x1B[3~", "ed-delete-next-char"},
                                     {"\x1B[1;5C", "em-next-word"},
                                     {"\x1B[1;5D", "ed-prev-word"}})
    el_set(editor, EL_BIND, keys, action, nullptr);
}

ChatKeyboard::~ChatKeyboard() = default;

std::optional<std::string> ChatKeyboard::read() {
  // Before the prompt shows, or a quick Ctrl-D would meet a terminal that still reads by lines.
  state_->take_terminal();
  int count = 0;
  const wchar_t* typed = el_wgets(state_->line.get(), &count);
  state_->give_terminal_back();
  if (typed == nullptr || *state_->stop) {
    state_->screen->write("\n");
    return *state_->stop ? std::optional<std::string>("") : std::nullopt;
  }
  std::string turn;
  for (const wchar_t key : std::wstring_view(typed))
    append_character(turn, static_cast<char32_t>(key));
  return turn;
}

void ChatKeyboard::add_to_history(const std::string& turn) {
  HistEvent event{};
  history(state_->turns.get(), &event, H_ENTER, turn.c_str());
}

}  // namespace keepstone
