#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "base/result.h"

namespace keepstone {

/// Keeps its keys in the order written, so that replies read well.
using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as a path may hold, become U+FFFD.
[[nodiscard]] std::string to_line(const Json& value);

/// `{"error": {"code", "message"}}`.
[[nodiscard]] Json to_json(const Error& error);

/// Any JSON. A lone surrogate or a byte that is not UTF-8 becomes U+FFFD. Fails with `usage` if it
/// is not JSON, or nests more than 200 deep.
[[nodiscard]] Result<Json> parse_json(std::string_view text);

/// Null if there is no such key, or `object` is no object.
[[nodiscard]] const Json& value_at(const Json& object, std::string_view key);

/// The string at `key`. Empty if there is none, or `object` is no object.
[[nodiscard]] std::string_view text_at(const Json& object, std::string_view key);

/// One request: a JSON object whose values are scalars or lists of scalars.
[[nodiscard]] Result<Json> parse_request(std::string_view text);

}  // namespace keepstone
