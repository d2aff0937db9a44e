#pragma once

#include <chrono>
#include <optional>

#include "http/file_upload.h"
#include "http/router.h"

namespace keepstone {

/// One request, which is under way for as long as this lives.
struct Router::Exchange {
  Exchange(HttpRequest head, std::atomic<std::int64_t>& counter)
      : request(std::move(head)), under_way(counter) {
    ++under_way;
  }
  Exchange(const Exchange&) = delete;
  ~Exchange() { --under_way; }

  HttpRequest request;
  std::atomic<std::int64_t>& under_way;
  Caller caller{.transport = "http"};
  /// Of the body. Zero if it was not given.
  std::int64_t length = 0;
  /// Where the body goes, if it is a file that is wanted.
  std::optional<Spool> spool;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

}  // namespace keepstone
