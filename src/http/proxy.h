#pragma once

#include <atomic>
#include <string>

#include "api/operation.h"
#include "http/message.h"

namespace keepstone {

/// The URL to which "/chat/completions" is added. One with no path gains "/v1", and an empty one
/// stays empty. Fails with `usage`.
[[nodiscard]] Result<std::string> upstream_base(std::string url);

/// Stands between a chat client and an OpenAI-compatible server, adding memory on the way there
/// and recording on the way back. Safe to share between threads.
class Proxy {
 public:
  Proxy(Home& home, std::string upstream, const std::atomic<bool>& cancel)
      : home_(home), upstream_(std::move(upstream)), cancel_(cancel) {}

  /// `request` must outlive the reply's stream.
  [[nodiscard]] HttpReply chat(const HttpRequest& request, Caller caller,
                               const std::string& body) const;
  [[nodiscard]] HttpReply models(const HttpRequest& request) const;

 private:
  [[nodiscard]] Result<HttpReply> relay(const HttpRequest& request, Caller caller, std::string body,
                                        Task& task) const;
  /// Where to send a request, and with which key. Nothing in it comes from the client.
  [[nodiscard]] Result<Download> addressed(std::string_view path) const;

  Home& home_;
  std::string upstream_;
  const std::atomic<bool>& cancel_;
};

}  // namespace keepstone
