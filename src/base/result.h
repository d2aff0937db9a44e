#pragma once

#include <cstdint>
#include <expected>
#include <format>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>

namespace keepstone {

/// The names of these are part of the JSON interface.
enum class Errc : std::uint8_t {
  usage,
  invalid_input,
  too_large,
  invalid_settings,
  not_found,
  ambiguous,
  erased,
  unauthenticated,
  forbidden,
  over_limit,
  paused,
  locked,
  needs_confirmation,
  needs_upgrade,
  model_unavailable,
  unreachable,
  interrupted,
  busy,
  disk_full,
  corrupt,
  io,
  internal,
};

[[nodiscard]] std::string_view name_of(Errc code);
[[nodiscard]] std::optional<Errc> errc_named(std::string_view name);

/// The message gives the cause and the next step. It never quotes remembered text, because
/// erasure cannot reach a log or a terminal.
struct Error {
  Errc code;
  std::string message;

  /// The same error, prefixed with where it happened or what we were doing.
  [[nodiscard]] Error during(std::string_view activity) const;
};

template <class T>
using Result = std::expected<T, Error>;

/// `std::vformat`, compiled once for the whole program.
[[nodiscard]] std::string format_erased(std::string_view pattern, std::format_args values);

template <class... Values>
[[nodiscard]] std::string fmt(std::format_string<const Values&...> pattern,
                              const Values&... values) {
  return format_erased(pattern.get(), std::make_format_args(values...));
}

template <class... Values>
[[nodiscard]] std::unexpected<Error> fail(Errc code, std::format_string<const Values&...> pattern,
                                          const Values&... values) {
  return std::unexpected(Error{code, fmt<Values...>(pattern, values...)});
}

/// For an exception that reached the edge of the program. Its own message could quote remembered
/// text.
[[nodiscard]] Error error_for(const std::exception& thrown);

[[noreturn]] void report_bug(std::source_location where);

/// Stops the program, in release builds too. For what only our own bug can cause.
inline void invariant(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) report_bug(where);
}

}  // namespace keepstone

/// The value of a Result, or else returns its error from the enclosing function.
#define TRY(...) KEEPSTONE_TRY(KEEPSTONE_JOIN(tried_at_, __COUNTER__), __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `tried` is a name being declared.
#define KEEPSTONE_TRY(tried, ...)                                 \
  ({                                                              \
    auto&& tried = (__VA_ARGS__);                                 \
    if (!tried) return std::unexpected(std::move(tried.error())); \
    *std::move(tried);                                            \
  })
// NOLINTEND(bugprone-macro-parentheses)
#define KEEPSTONE_JOIN(first, second) KEEPSTONE_JOIN_EXPANDED(first, second)
#define KEEPSTONE_JOIN_EXPANDED(first, second) first##second
