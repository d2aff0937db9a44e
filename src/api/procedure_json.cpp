#include "api/procedure_json.h"

#include <algorithm>

#include "base/text.h"
#include "facts/procedure.h"

namespace keepstone {

void add_procedure_fields(const Item& procedure, Json& json) {
  const std::string_view trigger = procedure.body.field(field::kTrigger);
  json["trigger"] = trigger.empty() ? Json() : Json(trigger);
  json["steps"] = steps_in(procedure.text());
  json["slots"] = slots_in(procedure.text());
  json["version"] = version_of(procedure.body);
}

Result<void> fill_procedure(const Item& procedure, std::span<const std::string> values,
                            Json& json) {
  const std::string id = procedure.id().brief();
  if (procedure.row.kind != Kind::procedure)
    return fail(Errc::usage, "{} is not a procedure, so it has no slots. Leave out --fill.", id);
  const std::vector<std::string> slots = slots_in(procedure.text());
  Fields by_name;
  for (const std::string& given : values) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos) return fail(Errc::usage, "Give each --fill as NAME=VALUE.");
    const std::string name(trim(std::string_view(given).substr(0, equals)));
    if (!std::ranges::contains(slots, name)) {
      return fail(Errc::usage, "{} has no slot named '{}'. `keepstone show {}` lists its slots.",
                  id, well_formed(name), id);
    }
    by_name[name] = well_formed(given.substr(equals + 1));
  }
  // The steps are found first, so that a value cannot add one.
  std::vector<std::string> steps = steps_in(procedure.text());
  for (std::string& step : steps) step = filled(step, by_name);
  std::vector<std::string> open = slots;
  std::erase_if(open, [&](const std::string& slot) { return by_name.contains(slot); });
  json["text"] = filled(procedure.text(), by_name);
  json["steps"] = steps;
  json["slots"] = open;
  return {};
}

}  // namespace keepstone
