#pragma once

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

/// `relative`, under HOME.
[[nodiscard]] Result<Path> in_user_home(const Path& relative);

/// The folder that `variable` names, else `usual` under HOME.
[[nodiscard]] Result<Path> chosen_folder(const char* variable, const Path& usual);

/// XDG_CONFIG_HOME, else ~/.config.
[[nodiscard]] Result<Path> xdg_config_folder();

}  // namespace keepstone
