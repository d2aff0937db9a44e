#include "base/result.h"

#include <cstdio>
#include <cstdlib>

namespace keepstone {

std::string_view name_of(Errc code) {
  switch (code) {
    case Errc::usage: return "usage";
    case Errc::invalid_input: return "invalid_input";
    case Errc::too_large: return "too_large";
    case Errc::invalid_settings: return "invalid_settings";
    case Errc::not_found: return "not_found";
    case Errc::ambiguous: return "ambiguous";
    case Errc::erased: return "erased";
    case Errc::unauthenticated: return "unauthenticated";
    case Errc::forbidden: return "forbidden";
    case Errc::over_limit: return "over_limit";
    case Errc::paused: return "paused";
    case Errc::locked: return "locked";
    case Errc::unreachable: return "unreachable";
    case Errc::internal: return "internal";
    case Errc::needs_confirmation: return "needs_confirmation";
    case Errc::needs_upgrade: return "needs_upgrade";
    case Errc::model_unavailable: return "model_unavailable";
    case Errc::interrupted: return "interrupted";
    case Errc::busy: return "busy";
    case Errc::disk_full: return "disk_full";
    case Errc::corrupt: return "corrupt";
    case Errc::io: return "io";
  }
  std::unreachable();
}

std::optional<Errc> errc_named(std::string_view name) {
  for (auto code = std::to_underlying(Errc::usage); code <= std::to_underlying(Errc::internal);
       ++code) {
    if (name_of(static_cast<Errc>(code)) == name) return static_cast<Errc>(code);
  }
  return std::nullopt;
}

Error Error::during(std::string_view activity) const {
  return {code, fmt("{}: {}", activity, message)};
}

std::string format_erased(std::string_view pattern, std::format_args values) {
  return std::vformat(pattern, values);
}

Error error_for(const std::exception& thrown) {
  if (dynamic_cast<const std::bad_alloc*>(&thrown) != nullptr) {
    return {Errc::internal,
            "Out of memory. What was stored is safe. Close other programs and try again."};
  }
  return {Errc::internal,
          "Keepstone met a bug of its own. What was stored is safe. Please report it."};
}

void report_bug(std::source_location where) {
  std::fputs(
      fmt("keepstone: bug at {}:{}. Please report it.\n", where.file_name(), where.line()).c_str(),
      stderr);
  std::abort();
}

}  // namespace keepstone
