#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "access/caller.h"
#include "api/request.h"
#include "api/session.h"

namespace keepstone {

/// A mind that a call may use, and what it may see there.
struct Visit {
  std::string mind;
  Scope scope;
};

/// What a handler works with.
struct Call {
  Home& home;
  /// Of the first of `visits`, as `scope` is.
  Session& session;
  const Request& request;
  Scope scope;
  Task& task;
  const Caller& caller;
  std::vector<Visit> visits;
  /// The ids of the consents under which what it stores is kept.
  std::vector<std::string> consents;
  /// A file that came beside the input, for `upload`.
  std::shared_ptr<File> sent_file;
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

/// How an operation bears on minds. Unless that is `none`, its input may name one, as `mind`.
enum class Target : std::uint8_t {
  none,
  one_mind,
  /// It searches every mind that the caller reads.
  across_minds,
  /// It stores content, which a binding may send to another mind, and a pause may stop.
  filing,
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
  Target target = Target::one_mind;
  /// It names local paths, so it is for the command line only.
  bool is_local_only = false;
  bool takes_batches = false;
  bool runs_with_faulty_settings = false;
  Result<Json> (*handler)(Call&) = nullptr;
};

[[nodiscard]] std::span<const Operation> operations();

/// Null if there is none of that name.
[[nodiscard]] const Operation* find_operation(std::string_view name);

/// Checks the caller, the settings and the input, chooses the minds, runs the operation, and adds
/// its notices. Every call is logged, and anybody but the owner is held to a read budget. Any
/// number of threads may call it at once. An exception becomes an error.
[[nodiscard]] Result<Json> invoke(const Operation& operation, const Json& input,
                                  const Caller& caller, Home& home, Task& task,
                                  std::shared_ptr<File> sent_file = {});

}  // namespace keepstone
