#pragma once

#include <gmock/gmock.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/effects.h"
#include "base/files.h"
#include "base/result.h"

namespace keepstone {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The value, or else the test ends with the error.
template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current()) {
  if (!result) throw std::runtime_error(fmt("line {}: {}", where.line(), result.error().message));
  return *std::move(result);
}

template <class T>
T must(std::optional<T> value, std::source_location where = std::source_location::current()) {
  if (!value) throw std::runtime_error(fmt("line {}: no value", where.line()));
  return *std::move(value);
}

/// "code: message", or "ok".
template <class T>
std::string outcome(const Result<T>& result) {
  return result ? "ok" : fmt("{}: {}", name_of(result.error().code), result.error().message);
}

/// A folder that is removed with everything in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const Path& path() const { return path_; }
  /// Returns the file's path.
  Path write(const Path& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)

 private:
  Path path_;
};

/// A clock that ticks a second at each look, and repeatable randomness.
[[nodiscard]] Effects seeded_effects(std::uint64_t seed = 1);

/// In the owner's time zone, for a date such as "2026-03-04".
[[nodiscard]] Time noon_on(std::string_view date);

/// Every file under a folder, end to end.
[[nodiscard]] std::string bytes_under(const Path& folder);

/// Sets the process's time zone, by a POSIX rule or a name. Put "UTC" back afterwards.
void use_zone(const char* zone);

/// The folder of a real model, downloaded once into KEEPSTONE_TEST_MODELS.
[[nodiscard]] Path test_model(std::string_view name);
[[nodiscard]] Path test_models_folder();

}  // namespace keepstone
