#include "setup/service.h"

#include <algorithm>

#include "base/places.h"
#include "base/text.h"
#include "setup/service_files.h"
#include "setup/user_folders.h"

namespace keepstone {
namespace {

using Words = std::vector<std::string>;

Result<Path> folder_of(ServiceManager manager) {
  if (manager == ServiceManager::launchd) return in_user_home("Library/LaunchAgents");
  return TRY(xdg_config_folder()) / "systemd/user";
}

std::vector<ServiceFile> files_for(ServiceManager manager, const ServicePlan& plan) {
  return manager == ServiceManager::systemd ? systemd_units(plan) : launchd_agents(plan);
}

Result<void> check_is_one_line(std::string_view word) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  if (is_utf8(word) && std::ranges::none_of(word, is_control)) return {};
  return fail(Errc::invalid_input,
              "A service cannot use {:?}, which holds a line break, another control character or "
              "bad UTF-8. Rename it and try again.",
              word);
}

Words followed_by(Words command, const Words& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

/// The units that systemd starts itself. The timers start the rest.
Words enabled_units(std::span<const ScheduledJob> jobs) {
  Words units = {"keepstone.service"};
  for (const ScheduledJob& job : jobs) units.push_back(fmt("keepstone-{}.timer", job.name));
  return units;
}

Words plist_paths(std::span<const ScheduledJob> jobs) {
  // With no HOME nothing can have been installed, and launchctl will say so.
  const Path folder = folder_of(ServiceManager::launchd).value_or("~/Library/LaunchAgents");
  Words paths;
  for (const ServiceFile& file : launchd_agents({.jobs = jobs})) {
    paths.push_back((folder / file.name).string());
  }
  return paths;
}

}  // namespace

ServiceManager native_service_manager() {
#ifdef __APPLE__
  return ServiceManager::launchd;
#else
  return ServiceManager::systemd;
#endif
}

Result<std::vector<FileChange>> changes_to_install(ServiceManager manager, const Launch& launch,
                                                   const std::vector<std::string>& serve_options,
                                                   std::span<const ScheduledJob> jobs) {
  ServicePlan plan{launch.program.string(), launch.home.string(), serve_options, jobs};
  if (launch.models) plan.variables.emplace_back("KEEPSTONE_MODELS", launch.models->string());
  if (launch.is_offline) plan.variables.emplace_back("KEEPSTONE_OFFLINE", "1");
  for (const char* name : {"CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"}) {
    if (const auto value = environment(name)) {
      plan.variables.emplace_back(name, absolute_path(*value).string());
    }
  }
  // A service manager starts with a bare environment, whose PATH lacks pipx's and Homebrew's
  // folders.
  for (const char* name : {"PATH", "KEEPSTONE_WHISPER", "KEEPSTONE_PIPER",
                           "KEEPSTONE_SPEECH_LANGUAGE", "KEEPSTONE_SPEAKER_MODEL"}) {
    if (const auto value = environment(name)) plan.variables.emplace_back(name, *value);
  }
  for (const std::string& word : plan.serve_command()) TRY(check_is_one_line(word));
  for (const auto& [name, value] : plan.variables) TRY(check_is_one_line(value));

  const Path folder = TRY(folder_of(manager));
  std::vector<FileChange> changes;
  for (ServiceFile& file : files_for(manager, plan)) {
    FileChange change = TRY(unchanged_file(folder / file.name));
    change.after = std::move(file.text);
    if (change.after != change.before) changes.push_back(std::move(change));
  }
  return changes;
}

Result<std::vector<FileChange>> changes_to_uninstall(ServiceManager manager,
                                                     std::span<const ScheduledJob> jobs) {
  const Path folder = TRY(folder_of(manager));
  std::vector<FileChange> changes;
  for (const ServiceFile& file : files_for(manager, {.jobs = jobs})) {
    FileChange change = TRY(unchanged_file(folder / file.name));
    change.after.reset();
    if (change.before) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<Words> commands_to_start(ServiceManager manager, std::span<const ScheduledJob> jobs) {
  if (manager == ServiceManager::launchd) {
    // Unlike `bootout`, `unload` does not fail for a job that is not loaded. Nor does `load` for
    // one that it could not load, so `list` looks.
    return {followed_by({"launchctl", "unload"}, plist_paths(jobs)),
            followed_by({"launchctl", "load", "-w"}, plist_paths(jobs)),
            {"launchctl", "list", "local.keepstone.serve"}};
  }
  return {{"systemctl", "--user", "daemon-reload"},
          followed_by({"systemctl", "--user", "enable"}, enabled_units(jobs)),
          followed_by({"systemctl", "--user", "restart"}, enabled_units(jobs))};
}

std::vector<Words> commands_to_stop(ServiceManager manager, std::span<const ScheduledJob> jobs) {
  if (manager == ServiceManager::launchd) {
    return {followed_by({"launchctl", "unload", "-w"}, plist_paths(jobs))};
  }
  Words units;
  for (const ServiceFile& file : systemd_units({.jobs = jobs})) units.push_back(file.name);
  return {followed_by({"systemctl", "--user", "stop"}, units),
          followed_by({"systemctl", "--user", "disable"}, enabled_units(jobs))};
}

}  // namespace keepstone
