#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "setup/file_change.h"
#include "support/support.h"

namespace keepstone {

/// A scratch folder that is HOME while this lives, with no variable pointing elsewhere.
class ScratchHome : public Scratch {
 public:
  ScratchHome() {
    forget_variables();
    setenv("HOME", path().c_str(), 1);
  }
  ~ScratchHome() { forget_variables(); }

  /// "absent" when there is no such file.
  [[nodiscard]] std::string read(const Path& name) const {
    return must(unchanged_file(path() / name)).before.value_or("absent");
  }

 private:
  static void forget_variables() {
    for (const char* name :
         {"HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"}) {
      unsetenv(name);
    }
  }
};

inline void apply_all(Result<std::vector<FileChange>> changes) {
  for (const FileChange& change : must(std::move(changes))) must(apply_change(change));
}

}  // namespace keepstone
