#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "api/home.h"
#include "http/message.h"

namespace keepstone {

inline constexpr std::string_view kFileRoute = "/v1/upload/file";
inline constexpr std::string_view kOptionsHeader = "Keepstone-Options";
inline constexpr std::int64_t kLargestSentFile = 16'000'000'000;

/// The input of `upload`, from the request's header. Fails with `usage`.
[[nodiscard]] Result<Json> upload_options(const HttpRequest& request);

/// Keeps a body in a nameless file. That lies in the home, since /tmp is often memory.
class Spool {
 public:
  /// `length` is zero if it is not known.
  Spool(Home& home, std::int64_t length);

  /// After a fault it frees what it had, and drops the rest.
  void add(std::string_view bytes);

  [[nodiscard]] const Result<std::shared_ptr<File>>& file() const { return file_; }

 private:
  Result<std::shared_ptr<File>> file_;
};

}  // namespace keepstone
