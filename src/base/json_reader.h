#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace keepstone {

/// A value inside the document that a `JsonReader` parsed last. Foreign JSON may hold anything
/// anywhere, so asking for what is absent or of another type gives an empty answer, not an error.
class JsonValue {
 public:
  enum class Type : std::uint8_t { absent, null, boolean, number, string, array, object };

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is_object() const { return type_ == Type::object; }
  [[nodiscard]] bool is_array() const { return type_ == Type::array; }
  [[nodiscard]] bool is_string() const { return type_ == Type::string; }
  /// Absent or null.
  [[nodiscard]] bool is_missing() const { return type_ <= Type::null; }
  [[nodiscard]] bool is_true() const;

  [[nodiscard]] JsonValue operator[](std::string_view key) const;
  [[nodiscard]] std::vector<JsonValue> elements() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, JsonValue>> members() const;
  [[nodiscard]] std::string_view string() const;
  /// Nothing for an integer beyond 64 bits, which `scalar_text` still gives.
  [[nodiscard]] std::optional<double> number() const;
  /// A string as it is, or a number written out.
  [[nodiscard]] std::string scalar_text() const;

 private:
  friend struct JsonAccess;

  Type type_ = Type::absent;
  std::array<std::uintptr_t, 2> handle_{};
};

/// Parses documents one after another, reusing its memory.
class JsonReader {
 public:
  JsonReader();
  ~JsonReader();

  /// Nothing if `text` is not JSON, or nests more than 1,024 deep. Mends what real exports hold:
  /// a lone surrogate or a byte that is not UTF-8 becomes U+FFFD, an escaped NUL or a trailing
  /// comma is dropped, and NaN and Infinity become null.
  [[nodiscard]] std::optional<JsonValue> parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace keepstone
