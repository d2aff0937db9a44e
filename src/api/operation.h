#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "api/request.h"
#include "api/session.h"

namespace keepstone {

/// Each includes those before it.
enum class Permission : std::uint8_t { read, write, admin };

/// Who is asking, as their transport has established it.
struct Caller {
  Permission permission = Permission::read;
  /// The owner, at a command line on this machine.
  bool is_local_owner = false;

  [[nodiscard]] static Caller owner() { return {Permission::admin, true}; }

  /// The project of the folder that the caller is in. Empty if that is not known.
  [[nodiscard]] std::string project() const;
};

/// What a handler works with.
struct Call {
  Session& session;
  const Request& request;
  Scope scope;
  Task& task;
  Caller caller;
};

/// A top-level key of a reply.
struct Output {
  std::string_view name;
  Json::value_t type;
};

struct Example {
  std::string_view command;
  std::string_view about;
};

/// Declared once. Every transport, and the help, is a view of this.
struct Operation {
  std::string_view name;
  std::string_view summary;
  std::string_view details;
  std::vector<Example> examples;
  std::vector<Parameter> parameters;
  /// Those that every reply has, beside `notices`.
  std::vector<Output> outputs;
  Permission permission = Permission::read;
  /// It names local paths, so it is for the command line only.
  bool is_local_only = false;
  bool takes_batches = false;
  bool runs_with_faulty_settings = false;
  Result<Json> (*handler)(Call&) = nullptr;
};

[[nodiscard]] std::span<const Operation> operations();

/// Null if there is none of that name.
[[nodiscard]] const Operation* find_operation(std::string_view name);

/// Checks the caller, the settings and the input, runs the operation, and adds its notices.
[[nodiscard]] Result<Json> invoke(const Operation& operation, const Json& input,
                                  const Caller& caller, Session& session, Task& task);

}  // namespace keepstone
