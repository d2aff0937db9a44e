#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "api/operation.h"
#include "http/listener.h"
#include "http/metrics.h"
#include "http/proxy.h"
#include "http/rate_limit.h"
#include "http/sign_in.h"
#include "http/sites.h"

namespace keepstone {

/// Decides who may ask for what, and hands each request to what answers it. Safe to share between
/// threads.
class Router {
 public:
  /// `cancel` stops the work under way. It must outlive the router, as `home` must.
  Router(Home& home, Sites sites, std::string upstream, const std::atomic<bool>& cancel);

  /// Checks Host, Origin, route, token, rate and length, all before the body is read.
  [[nodiscard]] Admission admit(HttpRequest request);

  [[nodiscard]] std::string new_sign_in_code() { return sign_in_.new_code(); }

  /// From now on, every new request gets 503.
  void close() { is_closed_ = true; }
  [[nodiscard]] bool is_idle() const { return under_way_ == 0; }

 private:
  struct Route {
    bool needs_token = true;
    /// Zero for a GET.
    std::size_t most_bytes = 0;
    std::function<HttpReply(const HttpRequest&, const Caller&, const std::string& body)> answer;
  };
  struct Exchange;

  void add_routes();
  [[nodiscard]] std::expected<const Route*, HttpReply> check(Exchange& exchange);
  [[nodiscard]] Result<Grant> grant_for(const std::string& token);
  [[nodiscard]] HttpReply turn_away(const HttpRequest& request, const Error& error);
  [[nodiscard]] HttpReply sign_in(const HttpRequest& request, const std::string& body);
  [[nodiscard]] HttpReply operate(const Operation& operation, const Caller& caller,
                                  const std::string& body);

  Home& home_;
  Sites sites_;
  const std::atomic<bool>& cancel_;
  Proxy proxy_;
  SignIn sign_in_;
  RateLimit by_token_;
  RateLimit failures_by_peer_{100, 500};
  Metrics metrics_;
  /// By path, then by method.
  std::map<std::string, std::map<std::string, Route>> routes_;
  std::atomic<bool> is_closed_ = false;
  std::atomic<std::int64_t> under_way_ = 0;
};

}  // namespace keepstone
