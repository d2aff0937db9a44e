#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/terminal.h"

namespace keepstone {

/// Reads turns from the keyboard, with line editing and a history that is kept in memory only. A
/// paste of several lines is one turn, where the terminal marks pastes. Keys are read as UTF-8.
class ChatKeyboard {
 public:
  /// It draws on `screen`, which is standard error. `on_idle` runs each second that it waits.
  ChatKeyboard(const Terminal& screen, const std::atomic<bool>& stop,
               std::function<void()> on_idle);
  ~ChatKeyboard();

  /// Nothing at Ctrl-D. Setting `stop` drops what was typed, and gives an empty line.
  [[nodiscard]] std::optional<std::string> read();

  void add_to_history(const std::string& turn);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace keepstone
