#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

/// An environment variable. Nothing when it is unset or empty.
[[nodiscard]] std::optional<std::string> environment(const char* name);

/// `given`, else KEEPSTONE_HOME, else the platform's folder for user data.
/// While KEEPSTONE_TEST_ROOT is set, a home outside that folder is refused.
[[nodiscard]] Result<Path> find_home(const std::optional<std::string>& given);

/// KEEPSTONE_MODELS, else the platform's cache folder.
[[nodiscard]] Result<Path> find_models_folder();

/// An absolute path, with a leading `~/` read as the user's home.
[[nodiscard]] Path absolute_path(std::string_view path);

/// Whether `path` is `folder` or lies under it. Both must be absolute and normal.
[[nodiscard]] bool is_inside(const Path& path, const Path& folder);

/// With symbolic links resolved, as far as the path exists.
[[nodiscard]] Path real_path(const Path& path);

/// Whether it is 1 to 64 letters, digits, '-' or '_', and so can never act as a path or a header.
[[nodiscard]] bool is_plain_name(std::string_view name);

/// The files of one mind.
struct MindFiles {
  Path home;
  std::string name;

  /// Fails unless the name `is_plain_name`.
  [[nodiscard]] static Result<MindFiles> in(Path home, std::string name);

  [[nodiscard]] Path mind() const { return home / (name + ".mind"); }
  [[nodiscard]] Path spare() const { return home / (name + ".spare"); }
  [[nodiscard]] Path before_upgrade() const { return home / (name + ".before-upgrade"); }
  [[nodiscard]] Path lock() const { return home / (name + ".lock"); }
  [[nodiscard]] Path key() const { return home / "keys" / (name + ".key"); }
  [[nodiscard]] Path head() const { return home / "keys" / (name + ".head"); }
  /// The storage key of an encrypted mind, wrapped once for each way to unlock it.
  [[nodiscard]] Path wrapped_key() const { return home / "keys" / (name + ".wrapped"); }
};

}  // namespace keepstone
