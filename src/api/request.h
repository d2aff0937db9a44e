#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/parameter.h"
#include "base/dates.h"
#include "base/json.h"

namespace keepstone {

/// Input that has been checked against an operation's parameters.
class Request {
 public:
  /// Fails with `usage`. Null counts as absent, a number may come as text, and one text as a list.
  [[nodiscard]] static Result<Request> check(const Json& input,
                                             std::span<const Parameter> parameters);

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  /// Each is empty, or false, when the parameter was not given.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const;

  /// The value's place among `names`, which are those of the enumeration.
  template <class Enumeration>
  [[nodiscard]] std::optional<Enumeration> choice(std::string_view name,
                                                  std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, text(name));
    if (found == names.end()) return std::nullopt;
    return static_cast<Enumeration>(found - names.begin());
  }

  /// Fails with `usage` if the text is not a time.
  [[nodiscard]] Result<std::optional<TimeSpan>> time(std::string_view name, Time now) const;

 private:
  Json values_ = Json::object();
};

}  // namespace keepstone
