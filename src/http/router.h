#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "api/operation.h"
#include "api/sync/switchboard.h"
#include "http/listener.h"
#include "http/metrics.h"
#include "http/proxy.h"
#include "http/rate_limit.h"
#include "http/sites.h"
#include "http/work_board.h"

namespace keepstone {

/// Decides who may ask for what, and hands each request to what answers it. Safe to share between
/// threads.
class Router {
 public:
  /// `cancel` stops the work under way. It must outlive the router, as `home` must.
  Router(Home& home, Sites sites, std::string upstream, const std::atomic<bool>& cancel);

  /// Checks Host, Origin, route, token, rate and length, all before the body is read.
  [[nodiscard]] Admission admit(HttpRequest request);

  /// From now on, every new request gets 503.
  void close() { is_closed_ = true; }
  /// For the calls that have a `cancel` of their own.
  void stop_work() { board_.stop_all(); }
  [[nodiscard]] bool is_idle() const { return under_way_ == 0; }

 private:
  enum class Door : std::uint8_t { open, token, owner };
  struct Exchange;
  struct Route {
    Door door = Door::token;
    /// Zero for a GET.
    std::size_t most_bytes = 0;
    std::function<HttpReply(const Exchange&, const std::string& body)> answer;
    bool is_of_the_app = false;
  };

  void add_routes();
  void add_routes_of_the_owner();
  [[nodiscard]] std::expected<const Route*, HttpReply> check(Exchange& exchange);
  [[nodiscard]] Result<Caller> caller_with(const std::string& token);
  [[nodiscard]] HttpReply turn_away(const HttpRequest& request, const Error& error);
  [[nodiscard]] std::string label_of(const std::string& path) const;
  [[nodiscard]] HttpReply operate(const Operation& operation, const Caller& caller,
                                  const Result<Json>& input, std::shared_ptr<File> sent_file = {});
  [[nodiscard]] HttpReply converse(const Operation& chat, const Exchange& exchange,
                                   const Result<Json>& input);

  Home& home_;
  Sites sites_;
  const std::atomic<bool>& cancel_;
  Proxy proxy_;
  Switchboard switchboard_{home_, cancel_};
  WorkBoard board_;
  RateLimit by_token_;
  RateLimit failures_by_peer_{100, 500};
  Metrics metrics_;
  /// By path, then by method.
  std::map<std::string, std::map<std::string, Route>> routes_;
  std::atomic<bool> is_closed_ = false;
  std::atomic<std::int64_t> under_way_ = 0;
};

}  // namespace keepstone
