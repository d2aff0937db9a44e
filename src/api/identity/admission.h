#pragma once

#include <optional>
#include <string_view>

#include "api/operation.h"
#include "identity/trust.h"

// While gating is on, a call needs trust or a standing grant. While it is off, each of these costs
// a stat at most.

namespace keepstone {

/// Holds the pass of a child process, which is good for its first call.
inline constexpr const char* kPassOfTheWork = "KEEPSTONE_WORK_PASS";

/// Where trust is kept for this caller.
[[nodiscard]] std::string_view place_of_trust(const Caller& caller);

/// Fails with `forbidden`, and the reasons, if gating is on and trust at `place` is below `needed`.
[[nodiscard]] Result<void> check_trust(const Home& home, std::string_view place, TrustLevel needed);

/// The same for work that is no operation, unless the caller has a standing grant.
[[nodiscard]] Result<void> check_trust_or_grant(const Home& home, const Caller& caller,
                                                TrustLevel needed);

/// What low trust may read: the messages from `since` on.
struct RecentOnly {
  Time since = 0;

  [[nodiscard]] Result<Request> narrow(const Operation& operation, const Request& request,
                                       Json input, Time now) const;
  /// Takes out the facts and older turns that came along. Fails if the reply is itself one.
  [[nodiscard]] Result<void> prune(Json& reply) const;
};

/// Fails as `check_trust` does, unless it can ask for the passphrase and gets it. Gives a value,
/// and a notice, if the call must be narrowed.
[[nodiscard]] Result<std::optional<RecentOnly>> admit_by_trust(const Operation& operation,
                                                               const Request& request,
                                                               const Caller& caller,
                                                               const Home& home, Task& task);

/// While one lives, this thread's calls are part of a job whose standing grant has been checked.
class StandingWork {
 public:
  StandingWork();
  StandingWork(const StandingWork&) = delete;
  StandingWork& operator=(const StandingWork&) = delete;
  ~StandingWork();
};

}  // namespace keepstone
