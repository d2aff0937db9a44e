#pragma once

#include <keepstone/memory.h>

#include "base/json.h"

// From the operations' replies to the public structs. These throw if a reply lacks what its
// operation promises.

namespace keepstone {

[[nodiscard]] Memory::Entry entry_from(const Json& item);
[[nodiscard]] Memory::Procedure procedure_from(const Json& item);
[[nodiscard]] Memory::Matches matches_from(const Json& reply);
[[nodiscard]] Memory::Stored stored_from(const Json& reply);
[[nodiscard]] Memory::Briefing briefing_from(const Json& reply);
[[nodiscard]] Memory::Erased erased_from(const Json& reply);
[[nodiscard]] Memory::Imported imported_from(const Json& reply);

}  // namespace keepstone
