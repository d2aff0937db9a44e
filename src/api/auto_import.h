#pragma once

#include "api/import_request.h"

namespace keepstone {

/// Imports each project's changed logs into the mind that the owner chose for it. The reply lists
/// the `projects`, each with its `choice`: a mind, skip, or undecided. Choices are kept in the
/// home.
[[nodiscard]] Result<Json> import_agent_histories(Call& call, const ImportRequest& wanted);

}  // namespace keepstone
