#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "base/effects.h"
#include "base/files.h"
#include "identity/trust.h"

namespace keepstone {

/// The work that goes on with nobody present, unless its standing grant is revoked.
inline constexpr std::array<std::string_view, 4> kStandingJobs = {"import", "backup", "consolidate",
                                                                  "reflect"};

/// Stands for the command line and the C++ library, where a browser has its id.
inline constexpr std::string_view kAtTheTerminal = "terminal";

/// Whether a home gates by trust, and the trust at each place. Any number of processes may use it.
class Gating {
 public:
  explicit Gating(const Path& home) : folder_(home / "identity") {}

  /// Costs one stat.
  [[nodiscard]] bool is_on() const { return path_exists(folder_ / "gate"); }
  /// Also changes the passphrase. Every place starts again as a stranger.
  [[nodiscard]] Result<void> turn_on(std::string_view passphrase, const Effects& effects) const;
  /// Forgets the passphrase, all trust, and which grants were revoked.
  [[nodiscard]] Result<void> turn_off() const;
  [[nodiscard]] Result<bool> is_the_passphrase(std::string_view passphrase) const;

  /// A stranger's, if nothing is known or the record is damaged.
  [[nodiscard]] Trust trust_at(std::string_view place) const;
  [[nodiscard]] Result<void> change_trust(std::string_view place,
                                          const std::function<void(Trust&)>& change) const;
  /// Makes every place a stranger's.
  [[nodiscard]] Result<void> drop_all_trust() const;

  /// `job` is one of `kStandingJobs`.
  [[nodiscard]] bool is_granted(std::string_view job) const;
  [[nodiscard]] Result<void> set_granted(std::string_view job, bool granted) const;
  /// Fails with `forbidden` if gating is on and the grant was revoked.
  [[nodiscard]] Result<void> check_granted(std::string_view job) const;

  /// A secret with which one child process may do work that has been allowed already.
  [[nodiscard]] Result<std::string> issue_pass(const Effects& effects) const;
  /// True at most once for each pass.
  [[nodiscard]] bool redeem_pass(std::string_view pass) const;

 private:
  [[nodiscard]] Path file_for(std::string_view kind, std::string_view name) const;
  [[nodiscard]] Result<void> remove_all(std::string_view kind) const;

  Path folder_;
};

}  // namespace keepstone
