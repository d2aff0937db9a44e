#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string render_export(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_backup(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_restore(const Json& reply, const Terminal& out);

/// For `status`: the age of the newest proven restore among a reply's `backups`.
[[nodiscard]] std::string last_proven_restore(const Json& reply);
/// Nothing if the reply has nothing `pending`.
[[nodiscard]] std::string render_pending(const Json& reply, const Terminal& out);

}  // namespace keepstone
