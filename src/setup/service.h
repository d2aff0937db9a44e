#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/time.h"
#include "setup/file_change.h"
#include "setup/launch.h"

namespace keepstone {

enum class ServiceManager : std::uint8_t { systemd, launchd };

/// Runs `keepstone service run NAME` at low priority, soon after the start and then at intervals.
struct ScheduledJob {
  std::string_view name;
  Time every;
};

[[nodiscard]] ServiceManager native_service_manager();

/// The user's own units for the server and each job. Lists only the files that would change.
/// They pass on the variables that now say where agents and programs are, and offline mode, but no
/// key or passphrase.
[[nodiscard]] Result<std::vector<FileChange>> changes_to_install(
    ServiceManager manager, const Launch& launch, const std::vector<std::string>& serve_options,
    std::span<const ScheduledJob> jobs);
[[nodiscard]] Result<std::vector<FileChange>> changes_to_uninstall(
    ServiceManager manager, std::span<const ScheduledJob> jobs);

/// Argument lists for `run_program`, in order. Both need the files to be installed. Starting also
/// restarts what runs already.
[[nodiscard]] std::vector<std::vector<std::string>> commands_to_start(
    ServiceManager manager, std::span<const ScheduledJob> jobs);
[[nodiscard]] std::vector<std::vector<std::string>> commands_to_stop(
    ServiceManager manager, std::span<const ScheduledJob> jobs);

}  // namespace keepstone
