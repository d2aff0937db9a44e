#pragma once

#include "api/request.h"
#include "sync/body_rights.h"

// The keys of `body`, as values. Each fails with `usage`.

namespace keepstone {

/// What `remove` names goes first, so that a part can change its kind in one request.
[[nodiscard]] Result<void> edit_as_asked(const Request& request, BodyDeclaration& declared);

/// From a list of NAME=NUMBER.
[[nodiscard]] Result<NamedNumbers> named_numbers_in(const Request& request, std::string_view key);

[[nodiscard]] Result<BodyUse> use_asked_about(const Request& request);

[[nodiscard]] Result<std::string> checked_part_name(std::string name);

}  // namespace keepstone
