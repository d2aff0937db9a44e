#include "api/json.h"

#include <cmath>

#include "base/json_reader.h"

namespace keepstone {
namespace {

/// An object stands in for anything nested, which no parameter accepts.
Json scalar_of(const JsonValue& value) {
  constexpr double kLargestExact = 9e15;
  if (value.is_missing()) return nullptr;
  if (value.is_string()) return value.string();
  if (value.type() == JsonValue::Type::boolean) return value.is_true();
  const std::optional<double> number = value.number();
  if (!number) return Json::object();
  if (std::trunc(*number) != *number || std::abs(*number) > kLargestExact) return *number;
  return static_cast<std::int64_t>(*number);
}

}  // namespace

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Error& error) {
  return {{"error", {{"code", name_of(error.code)}, {"message", error.message}}}};
}

Result<Json> parse_request(std::string_view text) {
  JsonReader reader;
  const JsonValue parsed = reader.parse(text).value_or(JsonValue());
  if (!parsed.is_object()) {
    return fail(Errc::usage, "A request must be one JSON object, on one line.");
  }
  Json request = Json::object();
  for (const auto& [name, value] : parsed.members()) {
    std::string key(name);
    std::ranges::replace(key, '-', '_');
    Json& slot = request[key] = value.is_array() ? Json::array() : scalar_of(value);
    for (const JsonValue& element : value.elements()) slot.push_back(scalar_of(element));
  }
  return request;
}

}  // namespace keepstone
