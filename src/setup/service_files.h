#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "setup/service.h"

namespace keepstone {

/// What a service manager is to run. No string holds a control character.
struct ServicePlan {
  std::string program;
  std::string home;
  std::vector<std::string> serve_options;
  std::span<const ScheduledJob> jobs;
  std::vector<std::pair<std::string, std::string>> variables;

  [[nodiscard]] std::vector<std::string> serve_command() const;
  [[nodiscard]] std::vector<std::string> command_for(const ScheduledJob& job) const;
};

struct ServiceFile {
  std::string name;
  std::string text;
};

[[nodiscard]] std::vector<ServiceFile> systemd_units(const ServicePlan& plan);
[[nodiscard]] std::vector<ServiceFile> launchd_agents(const ServicePlan& plan);

}  // namespace keepstone
