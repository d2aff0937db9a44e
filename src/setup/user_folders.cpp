#include "setup/user_folders.h"

#include "base/places.h"

namespace keepstone {

Result<Path> in_user_home(const Path& relative) {
  const auto home = environment("HOME");
  if (!home) return fail(Errc::invalid_settings, "HOME is not set. Set it and try again.");
  return absolute_path((Path(*home) / relative).string());
}

Result<Path> chosen_folder(const char* variable, const Path& usual) {
  if (const auto chosen = environment(variable)) return absolute_path(*chosen);
  return in_user_home(usual);
}

Result<Path> xdg_config_folder() {
  // The XDG specification says to ignore a relative path.
  const auto chosen = environment("XDG_CONFIG_HOME");
  if (chosen && chosen->starts_with('/')) return Path(*chosen);
  return in_user_home(".config");
}

}  // namespace keepstone
