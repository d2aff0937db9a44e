#include "http/listener.h"

#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_DISABLE_MACOSX_AUTOMATIC_ROOT_CERTIFICATES
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
// Each open connection wakes this often to see whether the server is stopping.
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 100'000
#include <httplib.h>

#include <thread>

#include "base/text.h"
#include "http/connection_threads.h"

namespace keepstone {
namespace {

using Outcome = httplib::Server::HandlerResponse;

constexpr std::size_t kThreads = 256;
constexpr std::size_t kMostSocketBytes = std::size_t{16} << 20;
constexpr const char* kAdmission = "admission";

/// In place of the library's pools. The growing one can leave a new connection waiting behind an
/// idle one, and in the fixed one each thread in turn comes to hold its share of memory.
class ConnectionQueue final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> connection) override {
    return threads_.start(std::move(connection));
  }
  void shutdown() override { threads_.finish(); }

 private:
  ConnectionThreads threads_{kThreads};
};

/// For the connection's own thread. The library takes TLS's farewell for data that is waiting.
bool has_hung_up(const httplib::Request& request) {
  if (request.is_connection_closed()) return true;
  if (request.ssl == nullptr) return false;
  auto* session = static_cast<SSL*>(const_cast<void*>(request.ssl));
  ERR_clear_error();
  return httplib::tls::is_peer_closed(session, SSL_get_fd(session));
}

HttpRequest head_of(const httplib::Request& from) {
  HttpRequest request{.method = from.method, .path = from.path, .peer = from.remote_addr};
  for (const auto& [name, value] : from.headers) {
    const auto [slot, is_new] = request.headers.try_emplace(fold_case(name), value);
    if (!is_new) slot->second += ", " + value;
  }
  request.client_is_gone = [&from] { return has_hung_up(from); };
  return request;
}

/// Turns off what the library would do of its own accord.
void simplify(const httplib::Request& given) {
  auto& request = const_cast<httplib::Request&>(given);
  request.ranges.clear();
  // It would parse a form, whereas every body is JSON, whatever `curl -d` calls it.
  request.headers.erase("Content-Type");
  // It would take the connection's next request for this one's body.
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
    request.body_consumed_ = true;
  }
}

Result<std::string> read_body(const httplib::ContentReader& reader, std::size_t most_bytes) {
  std::string body;
  std::size_t size = 0;
  // What is over the limit is read and dropped, so that the client lives to read the refusal.
  const bool is_whole = reader([&](const char* bytes, std::size_t count) {
    size += count;
    if (size <= most_bytes) body.append(bytes, count);
    return true;
  });
  if (size > most_bytes) {
    return fail(Errc::too_large, "The body is over {} bytes. Send it in smaller parts.",
                with_commas(static_cast<std::int64_t>(most_bytes)));
  }
  if (!is_whole) {
    return fail(Errc::usage, "The body was cut short, or is compressed. Send it whole and plain.");
  }
  return body;
}

/// The library has one limit for all bodies, which also bounds what a refused caller can make it
/// read. So a larger body is read as several, each within that limit.
Result<std::string> pass_body_on(const httplib::Request& given,
                                 const httplib::ContentReader& reader,
                                 const std::function<bool(std::string_view)>& receive) {
  auto& request = const_cast<httplib::Request&>(given);
  const auto set_length = [&](const std::string& length) {
    request.headers.erase("Content-Length");
    request.set_header("Content-Length", length);
  };
  bool is_wanted = true;
  const auto read = [&] {
    return reader(
        [&](const char* bytes, std::size_t count) { return is_wanted = receive({bytes, count}); });
  };
  const bool is_chunked = request.has_header("Transfer-Encoding");
  bool is_whole = !is_chunked || read();
  for (std::size_t left = request.get_header_value_u64("Content-Length"); is_whole && left > 0;) {
    const std::size_t part = std::min(left, kMostBodyBytes);
    set_length(std::to_string(part));
    is_whole = read();
    left -= part;
  }
  if (is_whole) return std::string();
  // A length that is no number makes the library close the connection, rather than take the rest
  // of the body for the next request.
  request.headers.erase("Transfer-Encoding");
  set_length("unknown");
  request.body_consumed_ = false;
  if (!is_wanted) return fail(Errc::interrupted, "Interrupted. Nothing was stored.");
  return fail(
      Errc::usage, "The file was cut short, or has a Content-Encoding. Send it whole and plain{}.",
      is_chunked ? fmt(", and with a Content-Length if it is over {} MiB", 2 * kMostBodyBytes >> 20)
                 : "");
}

void send(HttpReply reply, httplib::Response& to) {
  to.status = reply.status;
  for (const auto& [name, value] : reply.headers) {
    to.headers.erase(name);
    to.set_header(name, value);
  }
  if (!reply.stream) {
    if (!reply.body.empty()) to.set_content(std::move(reply.body), reply.media_type);
    return;
  }
  to.set_chunked_content_provider(
      reply.media_type, [stream = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
        try {
          const bool is_whole = stream([&](std::string_view bytes) {
            return bytes.empty() || sink.write(bytes.data(), bytes.size());
          });
          if (is_whole) sink.done();
          return is_whole;
        } catch (const std::exception& thrown) {
          log_fault(error_for(thrown).message);
          return false;
        }
      });
}

/// Gives JSON to the refusals that the library makes by itself.
Outcome explain(const httplib::Request& /*request*/, httplib::Response& response) {
  if (response.body.empty() && !response.has_header("Content-Type")) {
    const int status = response.status;
    const Error error =
        status == 413 || status == 414
            ? Error{Errc::too_large, "The request is too large. Send less."}
            : Error{status < 500 ? Errc::usage : Errc::internal,
                    "The request could not be handled. Check that it is well-formed HTTP/1.1."};
    send(error_reply(status, error), response);
  }
  return Outcome::Handled;
}

/// Reads and writes all that is asked for. The library's code for frames counts on that, though its
/// streams stop at the end of a buffer, a packet or a TLS record.
class WholeStream final : public httplib::Stream {
 public:
  explicit WholeStream(httplib::Stream& stream) : stream_(stream) {}

  ssize_t read(char* bytes, std::size_t size) override {
    for (std::size_t done = 0; done < size;) {
      const ssize_t count = stream_.read(bytes + done, size - done);
      if (count <= 0) return -1;
      done += static_cast<std::size_t>(count);
    }
    return static_cast<ssize_t>(size);
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return httplib::detail::write_data(stream_, bytes, size) ? static_cast<ssize_t>(size) : -1;
  }

  [[nodiscard]] bool is_readable() const override { return stream_.is_readable(); }
  [[nodiscard]] bool wait_readable() const override { return stream_.wait_readable(); }
  [[nodiscard]] bool wait_writable() const override { return stream_.wait_writable(); }
  [[nodiscard]] socket_t socket() const override { return stream_.socket(); }
  [[nodiscard]] time_t duration() const override { return stream_.duration(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_local_ip_and_port(ip, port);
  }

 private:
  httplib::Stream& stream_;
};

/// The library's own `read` cannot time out and go on, and a second thread could not share TLS
/// with it. So this reads the frames, from a stream that the library keeps private.
class LibrarySocket final : public WebSocket {
 public:
  explicit LibrarySocket(httplib::ws::WebSocket& socket) : socket_(socket), stream_(socket.strm_) {
    socket.strm_.set_read_timeout(10, 0);
  }

  Heard receive(std::string& message, std::chrono::milliseconds patience) override {
    using httplib::ws::Opcode;
    const auto microseconds = std::chrono::microseconds(patience).count();
    if (!stream_.is_readable() &&
        httplib::detail::select_read(stream_.socket(), 0, microseconds) == 0) {
      return Heard::nothing;
    }
    Opcode opcode{};
    std::string frame;
    bool is_last = false;
    if (!httplib::ws::impl::read_websocket_frame(stream_, opcode, frame, is_last, true,
                                                 kMostSocketBytes - begun_.size())) {
      return Heard::end;
    }
    if (opcode == Opcode::Ping) socket_.send_frame(Opcode::Pong, frame.data(), frame.size());
    if (opcode == Opcode::Ping || opcode == Opcode::Pong) return Heard::nothing;
    if (opcode == Opcode::Close) socket_.send_frame(Opcode::Close, frame.data(), frame.size());
    if (opcode == Opcode::Text) socket_.close(httplib::ws::CloseStatus::UnsupportedData);
    if (opcode != Opcode::Binary && opcode != Opcode::Continuation) return Heard::end;
    begun_ += frame;
    if (!is_last) return Heard::nothing;
    message = std::exchange(begun_, {});
    return Heard::message;
  }

  bool send(std::string_view message) override {
    return httplib::detail::write_websocket_frame(stream_, httplib::ws::Opcode::Binary,
                                                  message.data(), message.size(), /*fin=*/true,
                                                  /*mask=*/false);
  }

  void close(std::uint16_t code, const std::string& reason) override {
    socket_.close(static_cast<httplib::ws::CloseStatus>(code), reason);
  }

 private:
  httplib::ws::WebSocket& socket_;
  WholeStream stream_;
  std::string begun_;
};

/// From a request's admission to its WebSocket, to which the library passes nothing of ours.
thread_local std::function<void(WebSocket&)> admitted_socket;

void run_admitted_socket(const httplib::Request& /*request*/, httplib::ws::WebSocket& opened) {
  try {
    LibrarySocket socket(opened);
    if (const auto converse = std::exchange(admitted_socket, nullptr)) converse(socket);
  } catch (const std::exception& thrown) {
    log_fault(error_for(thrown).message);
  }
}

class LibraryListener final : public Listener {
 public:
  LibraryListener(std::unique_ptr<httplib::Server> server, Admit admit)
      : server_(std::move(server)), admit_(std::move(admit)) {
    tune();
    route();
  }

  ~LibraryListener() override {
    if (!thread_.joinable()) return;
    server_->stop();
    thread_.join();
  }

  [[nodiscard]] int port() const override { return port_; }
  [[nodiscard]] bool is_accepting() const override { return server_->is_running(); }

  [[nodiscard]] bool change_certificate(const std::string& pem) override {
    auto* secured = dynamic_cast<httplib::SSLServer*>(server_.get());
    return secured != nullptr && secured->update_certs_pem(pem.c_str(), pem.c_str());
  }

  [[nodiscard]] Result<void> listen(const ListenAddress& endpoint) {
    std::string host = endpoint.host;
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    errno = 0;
    port_ = endpoint.port == 0 ? server_->bind_to_any_port(host) : endpoint.port;
    if (port_ < 0 || (endpoint.port != 0 && !server_->bind_to_port(host, port_))) {
      std::string_view cause = "that is not an address of this machine. Choose another";
      if (errno == EACCES) cause = "that port needs privileges. Choose one above 1023";
      if (errno == EADDRINUSE) cause = "the port is in use. Stop what has it, or choose another";
      return fail(Errc::io, "Cannot listen on {}:{}: {} with --listen.", endpoint.host,
                  endpoint.port, cause);
    }
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    server_->wait_until_ready();
    return {};
  }

 private:
  void tune() {
    server_->new_task_queue = [] { return new ConnectionQueue; };
    // The default, SO_REUSEPORT, would let a second server take half of the requests.
    server_->set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_->set_tcp_nodelay(true);
    server_->set_keep_alive_max_count(10'000);
    // Longer than clients keep an idle connection, so that none sends on one that is closing.
    server_->set_keep_alive_timeout(20);
    server_->set_read_timeout(10);
    server_->set_write_timeout(10);
    server_->set_websocket_ping_interval(0);
    server_->set_payload_max_length(2 * kMostBodyBytes);
    server_->set_default_headers({{"Cache-Control", "no-store"},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Referrer-Policy", "no-referrer"},
                                  {"Content-Security-Policy", "default-src 'none'; sandbox"}});
  }

  void route() {
    server_->set_error_handler(httplib::Server::HandlerWithResponse(explain));
    server_->set_expect_100_continue_handler([this](const auto& request, auto& response) {
      return answer_early(request, response) ? response.status : 100;
    });
    server_->set_pre_routing_handler([this](const auto& request, auto& response) {
      return answer_early(request, response) ? Outcome::Handled : Outcome::Unhandled;
    });
    server_->WebSocket(".*", run_admitted_socket,
                       [](const auto& /*offered*/) { return std::string(WebSocket::kProtocol); });
    server_->Post(".*", [](const httplib::Request& request, httplib::Response& response,
                           const httplib::ContentReader& reader) {
      const Admission& admission = *response.user_data.get<Admission>(kAdmission);
      send(admission.answer(admission.receive ? pass_body_on(request, reader, admission.receive)
                                              : read_body(reader, admission.most_bytes)),
           response);
    });
  }

  /// False if the answer needs the body. The admission lives until the reply has been sent.
  bool answer_early(const httplib::Request& request, httplib::Response& response) {
    if (response.user_data.has(kAdmission)) return false;
    response.user_data.set(kAdmission, admit_(head_of(request)));
    simplify(request);
    const Admission& admission = *response.user_data.get<Admission>(kAdmission);
    admitted_socket = nullptr;
    if (admission.most_bytes > 0) return false;
    HttpReply reply = admission.answer(std::string());
    if (reply.socket && httplib::detail::is_websocket_upgrade(request)) {
      admitted_socket = std::move(reply.socket);
      return false;
    }
    if (reply.socket) reply = error_reply({Errc::usage, "This path takes a WebSocket."});
    send(std::move(reply), response);
    return true;
  }

  std::unique_ptr<httplib::Server> server_;
  Admit admit_;
  int port_ = 0;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::start(const ListenAddress& endpoint, Admit admit) {
  // With a password, even a wrong one, OpenSSL does not stop to ask for it.
  std::unique_ptr<httplib::Server> server =
      endpoint.certificate.empty()
          ? std::make_unique<httplib::Server>()
          : std::make_unique<httplib::SSLServer>(endpoint.certificate.c_str(), endpoint.key.c_str(),
                                                 nullptr, nullptr, "-");
  if (!server->is_valid()) {
    return fail(Errc::invalid_input,
                "Cannot use the certificate {} with the key {}. Both must be PEM files, and the "
                "key must be the certificate's own, with no passphrase.",
                endpoint.certificate, endpoint.key);
  }
  auto listener = std::make_unique<LibraryListener>(std::move(server), std::move(admit));
  TRY(listener->listen(endpoint));
  return listener;
}

}  // namespace keepstone
