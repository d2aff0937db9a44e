#include <openssl/crypto.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>

#include "base/places.h"
#include "cli/runner.h"

namespace {

std::atomic<bool> interrupted = false;

/// The first Ctrl-C asks the work to stop at a good place. The second ends the process, which is
/// safe too.
void handle_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A limit on file size then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // Were it inherited as ignored, no child's failure could be seen.
  std::signal(SIGCHLD, SIG_DFL);
}

/// OpenSSL would read its settings, which can load code, from the folder in which it was built. On
/// another machine, anybody may own that path.
void ignore_the_builders_openssl_settings() {
  if (!keepstone::environment("OPENSSL_CONF"))
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

}  // namespace

int main(int count, char** words) {
  handle_signals();
  ignore_the_builders_openssl_settings();
  try {
    const std::vector<std::string> arguments(words + 1, words + count);
    return keepstone::run_command(keepstone::parse_command_line(arguments), interrupted);
  } catch (const std::exception& thrown) {
    std::fputs(keepstone::fmt("Error: {}\n", keepstone::error_for(thrown).message).c_str(), stderr);
  }
  return 1;
}
