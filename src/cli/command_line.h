#pragma once

#include <optional>
#include <span>
#include <string>

#include "api/operation.h"

namespace keepstone {

/// A command line, as a request for one operation.
struct CommandLine {
  /// Null when none was named.
  const Operation* operation = nullptr;
  Json input = Json::object();
  HomeOptions home;
  /// From --mind or KEEPSTONE_MIND. Empty if neither names one.
  std::string mind;
  std::optional<std::string> batch;
  std::string color = "auto";
  bool json = false;
  bool help = false;
  bool version = false;
  /// The first thing wrong. The rest is still read, so that --json is honoured for the error.
  std::optional<Error> fault;
};

/// The operations, then the programs.
[[nodiscard]] std::vector<const Operation*> commands();

/// The options that go before or after any command.
[[nodiscard]] std::span<const Parameter> global_options();

/// The operation's own parameters, and --batch if it takes batches.
[[nodiscard]] std::vector<Parameter> parameters_of(const Operation& operation);

/// `arguments` leaves out the program's name.
[[nodiscard]] CommandLine parse_command_line(std::span<const std::string> arguments);

}  // namespace keepstone
