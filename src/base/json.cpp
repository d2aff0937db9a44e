#include "base/json.h"

#include <cmath>

#include "base/json_reader.h"
#include "base/regex.h"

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

/// The parser's callback could tell, but with one a list of objects takes quadratic time.
std::int64_t depth_of_json(std::string_view text) {
  std::int64_t depth = 0;
  std::int64_t deepest = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++at;
    if (!in_string && (c == '[' || c == '{')) deepest = std::max(deepest, ++depth);
    if (!in_string && (c == ']' || c == '}')) --depth;
  }
  return deepest;
}

}  // namespace

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Error& error) {
  return {{"error", {{"code", name_of(error.code)}, {"message", error.message}}}};
}

Result<Json> parse_json(std::string_view text) {
  static const Regex kEscape(
      R"((?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\ud[89a-f][0-9a-f]{2}|\\\\)");
  constexpr std::string_view kReplacement = "\\ufffd";
  constexpr int kDeepest = 200;
  std::string mended = well_formed(text);
  for (const ByteRange& escape : kEscape.find_all(mended)) {
    if (escape.end - escape.begin == kReplacement.size())
      mended.replace(escape.begin, kReplacement.size(), kReplacement);
  }
  // Printing and copying recurse, so depth is what could overflow a stack.
  if (depth_of_json(mended) > kDeepest)
    return fail(Errc::usage, "JSON may nest up to {} deep.", kDeepest);
  Json parsed = Json::parse(mended, nullptr, /*allow_exceptions=*/false);
  if (parsed.is_discarded()) return fail(Errc::usage, "That is not valid JSON.");
  return parsed;
}

const Json& value_at(const Json& object, std::string_view key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found == object.end() ? nothing : *found;
}

std::string_view text_at(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string()
             ? std::string_view(found->get_ref<const std::string&>())
             : std::string_view();
}

Result<Json> parse_request(std::string_view text) {
  JsonReader reader;
  const JsonValue parsed = reader.parse(text).value_or(JsonValue());
  if (!parsed.is_object()) {
    return fail(Errc::usage, "A request must be one JSON object; in a batch, on one line.");
  }
  // Each key that is added is compared with all before it.
  constexpr std::size_t kMostKeys = 1000;
  const auto members = parsed.members();
  if (members.size() > kMostKeys)
    return fail(Errc::usage, "A request may have up to {} keys.", kMostKeys);
  Json request = Json::object();
  for (const auto& [name, value] : members) {
    std::string key(name);
    std::ranges::replace(key, '-', '_');
    Json& slot = request[key] = value.is_array() ? Json::array() : scalar_of(value);
    for (const JsonValue& element : value.elements()) slot.push_back(scalar_of(element));
  }
  return request;
}

}  // namespace keepstone
