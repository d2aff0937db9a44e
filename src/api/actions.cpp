#include "api/actions.h"

namespace keepstone {

Result<Json> run_action(Call& call, std::string_view operation,
                        std::span<const OperationAction> actions) {
  const Request& request = call.request;
  const auto asked = std::ranges::find(actions, request.text("action"), &OperationAction::name);
  const OperationAction& action = asked == actions.end() ? actions.front() : *asked;
  for (const Parameter& parameter : find_operation(operation)->parameters) {
    const std::string_view key = parameter.name;
    const bool is_given =
        parameter.type == Parameter::Type::flag ? request.flag(key) : request.has(key);
    if (key != "action" && !std::ranges::contains(action.allowed, key) &&
        is_given != std::ranges::contains(action.needed, key))
      return fail(Errc::usage, "Use `{} {}`.", operation, action.usage);
  }
  Json reply = TRY(action.run(call));
  reply["action"] = action.name;
  return reply;
}

}  // namespace keepstone
