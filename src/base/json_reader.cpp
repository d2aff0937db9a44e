#include "base/json_reader.h"

#include <simdjson.h>

#include <bit>
#include <charconv>

#include "base/result.h"
#include "base/text.h"

namespace keepstone {

namespace dom = simdjson::dom;

/// Keeps simdjson's header, which is slow to compile, out of ours.
struct JsonAccess {
  static dom::element unwrap(const JsonValue& value) {
    return std::bit_cast<dom::element>(value.handle_);
  }

  static JsonValue wrap(dom::element element) {
    JsonValue value;
    value.handle_ = std::bit_cast<decltype(value.handle_)>(element);
    switch (element.type()) {
      case dom::element_type::OBJECT: value.type_ = JsonValue::Type::object; break;
      case dom::element_type::ARRAY: value.type_ = JsonValue::Type::array; break;
      case dom::element_type::STRING: value.type_ = JsonValue::Type::string; break;
      case dom::element_type::BOOL: value.type_ = JsonValue::Type::boolean; break;
      case dom::element_type::NULL_VALUE: value.type_ = JsonValue::Type::null; break;
      default: value.type_ = JsonValue::Type::number;
    }
    return value;
  }
};

namespace {

constexpr std::size_t kEscapeLength = 6;

/// The code unit of the \uXXXX escape that `text` starts with.
std::optional<unsigned> escaped_unit(std::string_view text) {
  if (text.size() < kEscapeLength || !text.starts_with("\\u")) return std::nullopt;
  unsigned unit = 0;
  const char* const end = &text[kEscapeLength - 1] + 1;
  return std::from_chars(&text[2], end, unit, 16).ptr == end ? std::optional(unit) : std::nullopt;
}

/// Copies the escape that `text` starts with, mended, and returns its length.
std::size_t mend_escape(std::string_view text, std::string& out) {
  const auto unit = escaped_unit(text);
  if (!unit) {
    out += text.substr(0, 2);
    return 2;
  }
  const unsigned next = escaped_unit(text.substr(kEscapeLength)).value_or(0);
  if ((*unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
    out += text.substr(0, 2 * kEscapeLength);
    return 2 * kEscapeLength;
  }
  if ((*unit & 0xF800) == 0xD800) {
    out += "\uFFFD";
  } else if (*unit != 0) {
    out += text.substr(0, kEscapeLength);
  }
  return kEscapeLength;
}

/// Python writes these, although JSON has no such values.
std::size_t non_number_length(std::string_view text) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

bool closes_next(std::string_view text) {
  const std::size_t next = text.find_first_not_of(" \t\r\n");
  return next != std::string_view::npos && (text[next] == '}' || text[next] == ']');
}

std::string mended(std::string_view raw) {
  const std::string source = well_formed(raw);
  const std::string_view text = source;
  std::string out;
  out.reserve(text.size());
  bool in_string = false;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (in_string && c == '\\') {
      at += mend_escape(text.substr(at), out);
    } else if (const std::size_t length = in_string ? 0 : non_number_length(text.substr(at))) {
      out += "null";
      at += length;
    } else if (!in_string && c == ',' && closes_next(text.substr(at + 1))) {
      ++at;
    } else if (in_string && static_cast<unsigned char>(c) < 0x20) {
      out += fmt("\\u{:04x}", static_cast<int>(c));
      ++at;
    } else {
      if (c == '"') in_string = !in_string;
      out += c;
      ++at;
    }
  }
  return out;
}

}  // namespace

bool JsonValue::is_true() const {
  return type_ == Type::boolean && JsonAccess::unwrap(*this).get_bool().value_unsafe();
}

JsonValue JsonValue::operator[](std::string_view key) const {
  dom::element member;
  if (!is_object() || JsonAccess::unwrap(*this).at_key(key).get(member) != simdjson::SUCCESS) {
    return {};
  }
  return JsonAccess::wrap(member);
}

std::vector<JsonValue> JsonValue::elements() const {
  std::vector<JsonValue> found;
  if (!is_array()) return found;
  const dom::array array = JsonAccess::unwrap(*this).get_array().value_unsafe();
  for (const dom::element element : array) found.push_back(JsonAccess::wrap(element));
  return found;
}

std::vector<std::pair<std::string_view, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string_view, JsonValue>> found;
  if (!is_object()) return found;
  const dom::object object = JsonAccess::unwrap(*this).get_object().value_unsafe();
  for (const auto [key, value] : object) found.emplace_back(key, JsonAccess::wrap(value));
  return found;
}

std::string_view JsonValue::string() const {
  return is_string() ? JsonAccess::unwrap(*this).get_string().value_unsafe() : std::string_view();
}

std::optional<double> JsonValue::number() const {
  double value = 0;
  if (type_ != Type::number || JsonAccess::unwrap(*this).get(value) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return value;
}

std::string JsonValue::scalar_text() const {
  return type_ == Type::number ? simdjson::minify(JsonAccess::unwrap(*this))
                               : std::string(string());
}

struct JsonReader::State {
  dom::parser parser;
};

JsonReader::JsonReader() : state_(std::make_unique<State>()) {
  // Otherwise one integer beyond 64 bits spoils its whole document. One of exactly 20 digits still
  // does.
  state_->parser.number_as_string(true);
}
JsonReader::~JsonReader() = default;

std::optional<JsonValue> JsonReader::parse(std::string_view text) {
  dom::element root;
  const auto parses = [&](std::string_view json) {
    return !json.empty() &&
           state_->parser.parse(json.data(), json.size()).get(root) == simdjson::SUCCESS;
  };
  if ((!text.contains("\\u0000") && parses(text)) || parses(mended(text))) {
    return JsonAccess::wrap(root);
  }
  return std::nullopt;
}

}  // namespace keepstone
