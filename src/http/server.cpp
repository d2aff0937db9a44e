#include "http/server.h"

#include <fcntl.h>

#include <csignal>
#include <thread>

#include "api/hook_server.h"
#include "api/nightly.h"
#include "api/observing.h"
#include "api/server_address.h"
#include "api/sync/rounds.h"
#include "api/tick.h"
#include "base/heap.h"
#include "base/text.h"
#include "http/live_editing.h"
#include "http/reach.h"
#include "http/router.h"

namespace keepstone {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// How long the requests under way at the end have before they are cancelled.
constexpr auto kGrace = 5s;

Result<ListenAddress> endpoint_for(const ServerOptions& options, bool is_offline) {
  const std::size_t colon = options.listen.rfind(':');
  const std::string host = host_in(options.listen);
  const auto port = parse_integer(std::string_view(options.listen).substr(colon + 1));
  if (colon == std::string::npos || host.empty() || !port || *port < 0 || *port > UINT16_MAX) {
    return fail(Errc::usage, "--listen takes HOST:PORT, such as {} or [::1]:7437.", kUsualListen);
  }
  const bool has_tls = options.has_tls();
  const bool has_files = !options.tls_certificate.empty();
  if (!options.advertised.empty() && host_in(options.advertised).empty())
    return fail(Errc::usage, "--advertise takes HOST or HOST:PORT, such as desk.example.org:7437.");
  if (has_files && options.keeps_a_certificate)
    return fail(Errc::usage, "--tls makes its own certificate. Leave out either it or --tls-cert.");
  if (has_files == options.tls_key.empty()) {
    return fail(Errc::usage, "--tls-cert and --tls-key go together. Give both.");
  }
  if (has_tls && options.without_tls) {
    return fail(Errc::usage, "--no-tls contradicts {}. Leave one of them out.",
                has_files ? "--tls-cert" : "--tls");
  }
  if (!is_loopback(host) && is_offline) {
    return fail(Errc::usage,
                "Offline mode serves this machine only. Listen on {}, or turn offline mode off.",
                kUsualListen);
  }
  if (!is_loopback(host) && !has_tls && !options.without_tls) {
    return fail(Errc::usage,
                "Without TLS, tokens and memories would cross the network in the clear. Give "
                "--tls, or --tls-cert and --tls-key, or --no-tls if a proxy in front adds TLS.");
  }
  if (has_files) {
    TRY(File::open(options.tls_certificate, O_RDONLY));
    TRY(File::open(options.tls_key, O_RDONLY));
  }
  return ListenAddress{host, static_cast<int>(*port), options.tls_certificate, options.tls_key};
}

/// Tells the listener and other processes of a new certificate. After a fault it waits an hour.
void renew_certificate(Home& home, const ServerOptions& options, KeptCertificate& kept,
                       Listener& listener, PublishedAddress& published) {
  const Result<void> renewed = [&]() -> Result<void> {
    kept = TRY(certificate_for(home, options));
    if (!listener.change_certificate(TRY(read_file(kept.file))))
      return fail(Errc::io, "The server could not take it up. Start it again.");
    published.change(address_of(options, listener.port(), kept.fingerprint));
    return {};
  }();
  if (!renewed) kept.renew_at = home.effects().now() + kHour;
  log_fault(renewed ? fmt("The certificate was renewed. Its SHA-256 fingerprint is now {}",
                          kept.fingerprint)
                    : renewed.error().during("Renewing the certificate").message);
}

/// Work beside the requests, which is told to stop, and waited for, when this goes.
class Background {
 public:
  explicit Background(std::function<Result<void>(const std::atomic<bool>& stopping)> work)
      : thread_([this, work = std::move(work)] {
          try {
            const Result<void> done = work(stopping_);
            if (!done && !stopping_) log_fault(done.error().message);
          } catch (const std::exception& thrown) {
            log_fault(error_for(thrown).message);
          }
        }) {}

  ~Background() {
    stopping_ = true;
    thread_.join();
  }

 private:
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

Result<void> warm_model(Home& home, const std::atomic<bool>& stopping) {
  if (home.model().inspect()) TRY(home.model().load(Task{.cancel = &stopping}));
  return {};
}

/// A fault that lasts is reported once.
void catch_breath(Home& home, std::string& last_fault) {
  const Result<void> caught = home.catch_breath();
  const std::string fault = caught ? "" : caught.error().message;
  if (!caught && fault != last_fault) log_fault(fault);
  last_fault = fault;
}

void drain(Router& router, std::atomic<bool>& cancel) {
  router.close();
  const auto began = Clock::now();
  while (!router.is_idle() && !cancel) {
    std::this_thread::sleep_for(10ms);
    cancel = Clock::now() - began > kGrace;
  }
  router.stop_work();
}

}  // namespace

Result<void> serve(Home& home, const ServerOptions& options,
                   const std::function<void(const Listening&)>& on_listening,
                   const std::atomic<bool>& stopping) {
  if (const auto& fault = home.settings_fault()) return std::unexpected(*fault);
  ListenAddress endpoint = TRY(endpoint_for(options, home.is_offline()));
  const std::string upstream = TRY(
      upstream_base(options.upstream.empty() ? home.settings().chat_upstream : options.upstream));
  std::signal(SIGPIPE, SIG_IGN);

  std::atomic<bool> cancel = false;
  Router router(home, TRY(Sites::from(options)), upstream, cancel);
  KeptCertificate kept;
  if (options.keeps_a_certificate) {
    kept = TRY(certificate_for(home, options));
    endpoint.certificate = endpoint.key = kept.file.string();
  }
  std::unique_ptr<Listener> listener = TRY(Listener::start(
      endpoint, [&](HttpRequest request) { return router.admit(std::move(request)); }));

  Listening listening{.address = address_of(options, listener->port(), kept.fingerprint)};
  if (kept.is_new)
    listening.notices.emplace_back(
        "The certificate is new, so each browser will warn of it once. Compare the fingerprint "
        "there.");
  PublishedAddress published(home.path(), listening.address);
  if (const Result<void> done = published.publish(); !done)
    listening.notices.push_back(
        done.error().during("`keepstone signin` cannot find this server").message);
  if (options.without_tls && !is_loopback(endpoint.host)) {
    listening.notices.emplace_back(
        "This server has no TLS. Let only the proxy that adds it reach this port.");
  }
  if (home.is_offline() && !upstream.empty() && !is_loopback(host_of(upstream))) {
    listening.notices.emplace_back(
        "Chats will fail, as offline mode forbids reaching their upstream. Choose one on this "
        "machine, or turn offline mode off.");
  }

  std::string last_fault;
  bool is_accepting = true;
  {
    const Background hooks([&](const auto& ending) { return serve_hooks(home, ending); });
    const Background warming([&](const auto& ending) { return warm_model(home, ending); });
    const Background nightly([&](const auto& ending) { return consolidate_nightly(home, ending); });
    const Background rooms([&](const auto& ending) { return tend_rooms(home, ending); });
    const Background tick(
        [&](const auto& ending) { return keep_ticking(home, ending, log_fault); });
    const Background syncing(
        [&](const auto& ending) { return keep_syncing(home, ending, log_fault); });
    const Background observing(
        [&](const auto& ending) { return keep_observing(home, ending, log_fault); });
    on_listening(listening);
    for (auto next = Clock::now() + 1s; !stopping && is_accepting;) {
      std::this_thread::sleep_for(50ms);
      is_accepting = listener->is_accepting();
      if (Clock::now() < next) continue;
      catch_breath(home, last_fault);
      return_freed_memory();
      if (options.keeps_a_certificate && home.effects().now() >= kept.renew_at)
        renew_certificate(home, options, kept, *listener, published);
      std::ignore = published.publish();
      next = Clock::now() + 1s;
    }
    drain(router, cancel);
    listener.reset();
  }
  catch_breath(home, last_fault);
  if (is_accepting) return {};
  return fail(Errc::io, "The system stopped giving the server connections. Start it again.");
}

}  // namespace keepstone
