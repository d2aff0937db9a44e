#pragma once

#include <string>
#include <vector>

#include "api/operation.h"

namespace keepstone {

/// The minds that a call is for, the main one first. Fails with `forbidden` if the caller has named
/// one that it was not granted. `named` is empty unless the request or the caller names one.
[[nodiscard]] Result<std::vector<std::string>> choose_minds(const Operation& operation,
                                                            const Request& request,
                                                            const std::string& named,
                                                            const Caller& caller, Home& home,
                                                            Task& task);

/// Whether a mind's scope is personal. It takes a connection, so hold no other.
[[nodiscard]] Result<bool> is_personal(Home& home, const std::string& mind, Task& task);

/// The consents of a mind, or of its spare copy. None if there is no such mind yet.
[[nodiscard]] Result<Policy> policy_of(Session& session, Task& task);

/// Fails if the caller may not store now, or else gives the consents under which it does.
[[nodiscard]] Result<std::vector<std::string>> consents_to_store(Home& home, const Policy& policy,
                                                                 const std::string& who);

[[nodiscard]] std::unexpected<Error> belongs_elsewhere();
[[nodiscard]] std::unexpected<Error> no_such_mind(std::string_view name);

}  // namespace keepstone
