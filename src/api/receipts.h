#pragma once

#include "api/backups.h"
#include "memory/erasure.h"

namespace keepstone {

/// Looks again at the mind, and signs what was erased, what was checked, what is pending and what
/// cannot be checked. It holds ids and paths, and no remembered text.
[[nodiscard]] Result<Json> signed_receipt(Call& call, Mind& mind, const Receipt& erasure,
                                          const BackupsReached& backups);

/// What is wrong with the erasure receipt in `file`, and a notice of what
/// it says. Needs no mind.
[[nodiscard]] Result<std::vector<std::string>> check_receipt(Call& call, const Path& file);

/// The exports of this mind that are still where they were written.
[[nodiscard]] std::vector<std::string> exports_of(Mind& mind);

}  // namespace keepstone
