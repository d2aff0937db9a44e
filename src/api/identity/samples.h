#pragma once

#include <vector>

#include "api/operation.h"
#include "identity/templates.h"
#include "identity/trust.h"

// The voice, typing and navigation that a request brings. None of it is kept or logged.

namespace keepstone {

/// Fails with `usage` unless the request brings a sample.
[[nodiscard]] Result<std::vector<Biometric>> signals_in(const Request& request);

/// The template of each signal that the request brings. The others are empty.
[[nodiscard]] Result<IdentityTemplates> templates_from(Call& call);

/// The log likelihood ratio of the request's sample. Fails with `not_found` if that signal is not
/// enrolled.
[[nodiscard]] Result<double> evidence_from(Call& call, Biometric signal,
                                           const IdentityTemplates& enrolled);

[[nodiscard]] bool is_enrolled(Biometric signal, const IdentityTemplates& templates);

}  // namespace keepstone
