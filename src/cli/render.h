#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// An operation's reply, for a person. It is made from the JSON alone, so it can say nothing that
/// a program would not be told.
[[nodiscard]] std::string render(std::string_view operation, const Json& reply,
                                 const Terminal& out);

/// One of the projects that `import --auto` found, with no line end.
[[nodiscard]] std::string render_project(const Json& project, const Terminal& out);

}  // namespace keepstone
