#include "api/schema.h"

namespace keepstone {

Json schema_of(const Parameter& parameter) {
  if (parameter.type == Parameter::Type::flag) return {{"type", "boolean"}};
  if (parameter.type == Parameter::Type::integer) {
    Json schema = {{"type", "integer"}, {"minimum", parameter.least}};
    if (parameter.most != Parameter().most) schema["maximum"] = parameter.most;
    return schema;
  }
  Json text = {{"type", "string"}};
  for (const std::string_view choice : parameter.choices) text["enum"].push_back(choice);
  return parameter.type == Parameter::Type::texts ? Json{{"type", "array"}, {"items", text}} : text;
}

std::string_view schema_type(Json::value_t type) {
  switch (type) {
    case Json::value_t::object: return "object";
    case Json::value_t::array: return "array";
    case Json::value_t::string: return "string";
    case Json::value_t::boolean: return "boolean";
    case Json::value_t::number_integer:
    case Json::value_t::number_unsigned: return "integer";
    case Json::value_t::number_float: return "number";
    default: return "null";
  }
}

}  // namespace keepstone
