#include "api/request.h"

#include "base/text.h"

namespace keepstone {
namespace {

Result<Json> checked_text(const Parameter& parameter, const Json& value) {
  if (!value.is_string() && !value.is_number_integer()) {
    return fail(Errc::usage, "{} must be text.", parameter.spelling());
  }
  std::string text = value.is_string() ? value.get<std::string>() : to_line(value);
  if (!parameter.choices.empty() && !std::ranges::contains(parameter.choices, text)) {
    return fail(Errc::usage, "{} must be one of: {}.", parameter.spelling(),
                join(parameter.choices, ", "));
  }
  // An unset shell variable must not turn `forget --project "$name"` into "every project".
  if (well_formed(text).empty() && parameter.place != Parameter::Place::sentence &&
      !parameter.may_be_empty) {
    return fail(Errc::usage, "{} is empty. Give it a value, or leave it out.",
                parameter.spelling());
  }
  return text;
}

Result<Json> checked_integer(const Parameter& parameter, const Json& value) {
  std::optional<std::int64_t> number;
  if (value.is_number_integer()) number = value.get<std::int64_t>();
  if (value.is_string()) number = parse_integer(value.get_ref<const std::string&>());
  if (number && *number >= parameter.least && *number <= parameter.most) return *number;
  return fail(Errc::usage, "{} must be a whole number from {} to {}.", parameter.spelling(),
              parameter.least, with_commas(parameter.most));
}

Result<Json> checked(const Parameter& parameter, const Json& value) {
  switch (parameter.type) {
    case Parameter::Type::text: return checked_text(parameter, value);
    case Parameter::Type::integer: return checked_integer(parameter, value);
    case Parameter::Type::flag:
      if (value.is_boolean()) return value;
      return fail(Errc::usage, "{} must be true or false.", parameter.spelling());
    case Parameter::Type::texts: break;
  }
  Json list = Json::array();
  for (const Json& entry : value.is_array() ? value : Json::array({value})) {
    list.push_back(TRY(checked_text(parameter, entry)));
  }
  return list;
}

std::unexpected<Error> unknown_key(std::string_view key, std::span<const Parameter> parameters) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  if (const auto meant = closest(key.substr(0, 40), names)) {
    return fail(Errc::usage, "The request has an unknown key. Did you mean '{}'?", *meant);
  }
  if (names.empty()) return fail(Errc::usage, "This takes no input. Send an empty object.");
  return fail(Errc::usage, "The request has an unknown key. The keys are: {}.", join(names, ", "));
}

}  // namespace

std::string Parameter::spelling() const {
  if (place != Place::option) return std::string(placeholder);
  std::string option = fmt("{}{}", name.size() == 1 ? "-" : "--", name);
  std::ranges::replace(option, '_', '-');
  return option;
}

Result<Request> Request::check(const Json& input, std::span<const Parameter> parameters) {
  Request request;
  for (const auto& [key, value] : input.items()) {
    const auto parameter = std::ranges::find(parameters, key, &Parameter::name);
    if (parameter == parameters.end()) return unknown_key(key, parameters);
    if (value.is_null() || (value.is_array() && value.empty())) continue;
    request.values_[key] = TRY(checked(*parameter, value));
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.is_required && !request.has(parameter.name)) {
      return fail(Errc::usage, "{} is missing (in JSON, the key '{}').", parameter.spelling(),
                  parameter.name);
    }
  }
  return request;
}

std::string Request::text(std::string_view name) const { return values_.value(name, ""); }

std::vector<std::string> Request::texts(std::string_view name) const {
  return values_.value(name, std::vector<std::string>());
}

bool Request::flag(std::string_view name) const { return values_.value(name, false); }

std::optional<std::int64_t> Request::integer(std::string_view name) const {
  return has(name) ? std::optional(values_.at(name).get<std::int64_t>()) : std::nullopt;
}

Result<std::optional<TimeSpan>> Request::time(std::string_view name, Time now) const {
  if (!has(name)) return std::nullopt;
  if (const auto span = parse_time_span(text(name), now)) return span;
  return fail(Errc::usage,
              "{} is not a time, or could be read in two ways. Write it like 2026-03-04, "
              "2026-03-04T10:00:00Z, yesterday, \"last week\" or \"3 days ago\".",
              Parameter{.name = name}.spelling());
}

}  // namespace keepstone
