#include "api/body_request.h"

#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// Every write reads every body, so they stay small.
constexpr std::size_t kMostPartsOfAKind = 256;

/// The value is empty if there is no '='.
Result<std::pair<std::string, std::string>> name_and_value_in(const std::string& given) {
  const std::size_t mark = given.find('=');
  return std::pair{TRY(checked_part_name(given.substr(0, mark))),
                   mark == std::string::npos ? "" : given.substr(mark + 1)};
}

std::unexpected<Error> too_many_parts() {
  return fail(Errc::usage, "There may be up to {} of each kind. Leave some out.",
              kMostPartsOfAKind);
}

std::unexpected<Error> given_twice(std::string_view name) {
  return fail(Errc::usage, "'{}' is given twice. Give it once.", name);
}

}  // namespace

Result<std::string> checked_part_name(std::string name) {
  if (is_plain_name(name)) return name;
  return fail(Errc::usage,
              "The name of a profile, a part or a skill has 1 to 64 letters, digits, '-' or '_', "
              "such as left-wheel.");
}

Result<NamedNumbers> named_numbers_in(const Request& request, std::string_view key) {
  NamedNumbers numbers;
  for (const std::string& given : request.texts(key)) {
    const auto [name, value] = TRY(name_and_value_in(given));
    const std::optional<double> number = parse_number(value);
    if (!number) return fail(Errc::usage, "--{} takes NAME=NUMBER, such as {}=0.5.", key, name);
    if (!numbers.emplace(name, *number).second) return given_twice(name);
  }
  if (numbers.size() > kMostPartsOfAKind) return too_many_parts();
  return numbers;
}

Result<void> edit_as_asked(const Request& request, BodyDeclaration& declared) {
  for (const std::string& given : request.texts("remove")) {
    const std::string name = TRY(checked_part_name(given));
    if (declared.sensors.erase(name) + declared.actuators.erase(name) +
            declared.calibration.erase(name) ==
        0)
      return fail(Errc::not_found, "That body has no '{}'. `keepstone body` lists what it has.",
                  name);
  }
  if (request.has("profile")) declared.profile = TRY(checked_part_name(request.text("profile")));
  for (const std::string& name : request.texts("sensor"))
    declared.sensors.insert(TRY(checked_part_name(name)));
  std::set<std::string> seen;
  for (const std::string& given : request.texts("actuator")) {
    const auto [name, value] = TRY(name_and_value_in(given));
    const std::optional<ActuatorLimit> limit = ActuatorLimit::parse(value);
    if (!limit) {
      return fail(Errc::usage,
                  "An actuator needs its limit, as NAME=MIN..MAX with the lower number first, and "
                  "a unit if you like: {}=-0.5..0.5:m/s.",
                  name);
    }
    if (!seen.insert(name).second) return given_twice(name);
    declared.actuators[name] = *limit;
  }
  for (const auto& [name, value] : TRY(named_numbers_in(request, "calibration")))
    declared.calibration[name] = value;
  if (std::max({declared.sensors.size(), declared.actuators.size(), declared.calibration.size()}) >
      kMostPartsOfAKind)
    return too_many_parts();
  return {};
}

Result<BodyUse> use_asked_about(const Request& request) {
  const std::vector<std::string> sensors = request.texts("sensor");
  const NamedNumbers drives = TRY(named_numbers_in(request, "actuator"));
  if (sensors.size() + drives.size() + (request.has("skill") ? 1 : 0) != 1)
    return fail(Errc::usage,
                "Ask about one thing: --sensor NAME, --actuator NAME=VALUE or --skill NAME.");
  if (!sensors.empty()) return BodyUse{BodyUse::Part::sensor, sensors.front()};
  if (drives.empty()) return BodyUse{BodyUse::Part::skill, request.text("skill")};
  return BodyUse{BodyUse::Part::actuator, drives.begin()->first, drives.begin()->second};
}

}  // namespace keepstone
