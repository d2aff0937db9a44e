#include "api/operation.h"

#include "api/table.h"
#include "harvest/projects.h"

namespace keepstone {

std::string Caller::project() const {
  std::error_code fault;
  const Path folder = std::filesystem::current_path(fault);
  return is_local_owner && !fault ? project_of(folder.string()) : "";
}

std::span<const Operation> operations() {
  static const std::vector<Operation> table = {
      import_operation(), remember_operation(), recall_operation(), context_operation(),
      show_operation(),   list_operation(),     forget_operation(), unflag_operation(),
      save_operation(),   status_operation(),   verify_operation(), rebuild_operation(),
      embed_operation(),  models_operation(),   config_operation()};
  return table;
}

const Operation* find_operation(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found == operations().end() ? nullptr : &*found;
}

Result<Json> invoke(const Operation& operation, const Json& input, const Caller& caller,
                    Session& session, Task& task) {
  const Request request = TRY(Request::check(input, operation.parameters));
  const bool wants_restricted = request.flag("restricted");
  if (caller.permission < operation.permission ||
      ((operation.is_local_only || wants_restricted) && !caller.is_local_owner)) {
    return fail(Errc::forbidden, "This caller may not do that. Ask the mind's owner.");
  }
  if (const auto& fault = session.settings_fault(); fault && !operation.runs_with_faulty_settings) {
    return std::unexpected(*fault);
  }
  const Scope usual = caller.is_local_owner ? Scope::owner() : Scope::automatic();
  Call call{session, request, wants_restricted ? Scope::everything() : usual, task, caller};
  Json reply = TRY(operation.handler(call));
  if (const auto obstacle = session.unfinished_erasure()) task.notice(obstacle->message);
  reply["notices"] = task.notices;
  return reply;
}

}  // namespace keepstone
