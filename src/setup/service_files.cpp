#include "setup/service_files.h"

#include <algorithm>

namespace keepstone {
namespace {

Time seconds_between_runs(const ScheduledJob& job) {
  return std::max<Time>(job.every / kSecond, 1);
}

// An interval stands still or is missed while a laptop sleeps, but a time of day is made up for on
// waking. So a daily job runs at noon.

std::string systemd_schedule(const ScheduledJob& job) {
  if (job.every == kDay) return "OnCalendar=12:00";
  return fmt("OnUnitActiveSec={}s", seconds_between_runs(job));
}

std::string launchd_schedule(const ScheduledJob& job) {
  if (job.every == kDay) {
    return "<key>StartCalendarInterval</key><dict><key>Hour</key><integer>12</integer>"
           "<key>Minute</key><integer>0</integer></dict>";
  }
  return fmt("<key>StartInterval</key><integer>{}</integer>", seconds_between_runs(job));
}

/// `doubled` are the characters that systemd would expand in this place.
std::string systemd_word(std::string_view word, std::string_view doubled) {
  if (!word.empty() && word.find_first_of(" \"'\\%$;") == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (doubled.contains(c)) quoted += c;
    quoted += c;
  }
  return quoted + '"';
}

std::string systemd_service(const ServicePlan& plan, std::string_view description,
                            const std::vector<std::string>& command, std::string_view rest) {
  std::string text = fmt("[Unit]\nDescription={}\n\n[Service]\nExecStart=", description);
  // systemd refuses quotes and backslashes in a program's path, and has no escape for $ there.
  if (plan.program.find_first_of("\"'\\$") != std::string::npos) {
    text += R"(/bin/sh -c "exec \"$$@\"" sh )";
  }
  for (const std::string& word : command) text += systemd_word(word, "%$") + ' ';
  text.back() = '\n';
  for (const auto& [name, value] : plan.variables) {
    text += fmt("Environment={}\n", systemd_word(fmt("{}={}", name, value), "%"));
  }
  return text += rest;
}

std::string xml_string(std::string_view text) {
  std::string element = "<string>";
  for (const char c : text) {
    switch (c) {
      case '&': element += "&amp;"; break;
      case '<': element += "&lt;"; break;
      case '>': element += "&gt;"; break;
      default: element += c;
    }
  }
  return element + "</string>";
}

ServiceFile launchd_agent(const ServicePlan& plan, std::string_view name,
                          const std::vector<std::string>& command, std::string_view rest) {
  const std::string label = fmt("local.keepstone.{}", name);
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
)";
  text +=
      fmt("  <key>Label</key>{}\n  <key>ProgramArguments</key>\n  <array>\n", xml_string(label));
  for (const std::string& word : command) text += fmt("    {}\n", xml_string(word));
  text += "  </array>\n";
  if (!plan.variables.empty()) {
    text += "  <key>EnvironmentVariables</key>\n  <dict>\n";
    for (const auto& [variable, value] : plan.variables) {
      text += fmt("    <key>{}</key>{}\n", variable, xml_string(value));
    }
    text += "  </dict>\n";
  }
  const std::string log = xml_string((Path(plan.home) / "service.log").string());
  text += fmt("  <key>StandardOutPath</key>{0}\n  <key>StandardErrorPath</key>{0}\n", log);
  text += fmt("  <key>RunAtLoad</key><true/>\n{}</dict>\n</plist>\n", rest);
  return {label + ".plist", text};
}

}  // namespace

std::vector<std::string> ServicePlan::serve_command() const {
  std::vector<std::string> command = {program, "serve", "--home", home};
  command.insert(command.end(), serve_options.begin(), serve_options.end());
  return command;
}

std::vector<std::string> ServicePlan::command_for(const ScheduledJob& job) const {
  return {program, "service", "run", std::string(job.name), "--home", home};
}

std::vector<ServiceFile> systemd_units(const ServicePlan& plan) {
  std::vector<ServiceFile> units = {
      {"keepstone.service",
       systemd_service(
           plan, "Keepstone server", plan.serve_command(),
           "Restart=on-failure\nRestartSec=5\n\n[Install]\nWantedBy=default.target\n")}};
  for (const ScheduledJob& job : plan.jobs) {
    const std::string description = fmt("Keepstone job: {}", job.name);
    units.push_back({fmt("keepstone-{}.service", job.name),
                     systemd_service(plan, description, plan.command_for(job),
                                     "Type=oneshot\nNice=10\nIOSchedulingPriority=7\n")});
    units.push_back({fmt("keepstone-{}.timer", job.name),
                     fmt("[Unit]\nDescription={}\n\n[Timer]\nOnActiveSec=30s\n{}\n"
                         "\n[Install]\nWantedBy=timers.target\n",
                         description, systemd_schedule(job))});
  }
  return units;
}

std::vector<ServiceFile> launchd_agents(const ServicePlan& plan) {
  std::vector<ServiceFile> agents = {
      launchd_agent(plan, "serve", plan.serve_command(),
                    "  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n")};
  for (const ScheduledJob& job : plan.jobs) {
    agents.push_back(launchd_agent(
        plan, job.name, plan.command_for(job),
        fmt("  {}\n  <key>ProcessType</key><string>Background</string>\n", launchd_schedule(job))));
  }
  return agents;
}

}  // namespace keepstone
