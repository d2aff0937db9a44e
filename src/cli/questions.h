#pragma once

#include <atomic>
#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// Shows `question` and reads a line from the keyboard, trimmed. Gives up once `stop` is set.
[[nodiscard]] Result<std::string> ask(const Terminal& terminal, const std::string& question,
                                      const std::atomic<bool>* stop = nullptr);

/// The same, but what is typed is not shown or trimmed.
[[nodiscard]] Result<std::string> ask_secret(const Terminal& terminal, std::string_view question);

/// Anything but "y" or "yes", in either case, is a no.
[[nodiscard]] bool is_yes(std::string_view answer);

/// Asks which mind each undecided project of an `import --auto` reply is for, and adds the answers
/// to `input`.
[[nodiscard]] Result<void> ask_for_minds(const Terminal& terminal, const Json& projects,
                                         const std::string& usual_mind, Json& input);

}  // namespace keepstone
