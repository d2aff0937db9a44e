#include "base/network.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>
#include <optional>

#include "base/files.h"
#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr int kMostRedirects = 10;
constexpr long kConnectSeconds = 10;
constexpr long kPartialContent = 206;

/// libcurl's built-in path points into the toolchain, which an installed program outlives.
std::optional<std::string> certificate_bundle() {
  for (const char* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (auto chosen = environment(variable)) return chosen;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (path_exists(path)) return path;
  }
  return std::nullopt;
}

std::string part_of(const std::string& url, CURLUPart which) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  char* part = nullptr;
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parts.get(), which, &part, 0) != CURLUE_OK) {
    return {};
  }
  // Folded, a name in wide letters would pass for localhost, while libcurl looked it up as written.
  std::string folded = is_ascii(part) ? fold_case(part) : part;
  curl_free(part);
  return folded;
}

class Request {
 public:
  Request(const Download& download, const Task& task) : download_(download), task_(task) {}

  /// Gives the address that the server redirects to, or nothing once the file has arrived.
  Result<std::optional<std::string>> get(const std::string& url, bool direct) {
    CURL* curl = curl_.get();
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "keepstone");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, download_.most_idle_seconds);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, this);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, download_.most_seconds);
    // A range counts the bytes as sent, so a file that may be resumed is asked for plain.
    if (download_.on_arrival) curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    if (download_.is_to_a_device) {
      curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
      curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (direct || download_.is_to_a_device) curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    if (download_.from > 0)
      curl_easy_setopt(curl, CURLOPT_RANGE, fmt("{}-", download_.from).c_str());
    if (const auto bundle = certificate_bundle(); bundle && !download_.is_to_a_device) {
      curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
      curl_easy_setopt(curl, CURLOPT_PROXY_CAINFO, bundle->c_str());
    }
    if (download_.body) {
      curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{std::ssize(*download_.body)});
      curl_easy_setopt(curl, CURLOPT_POSTFIELDS, std::to_address(download_.body->begin()));
    }
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr,
                                                                        curl_slist_free_all);
    for (const std::string& line : download_.headers)
      headers.reset(curl_slist_append(headers.release(), line.c_str()));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());

    const CURLcode code = curl_easy_perform(curl);
    TRY(task_.keep_going());
    TRY(std::move(stored_));
    if (code != CURLE_OK) return fail(Errc::io, "{}: {}.", host_of(url), curl_easy_strerror(code));
    if (download_.on_answer) {
      announce();
      curl_off_t seconds = 0;
      curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
      if (seconds > 0 && download_.on_retry_after) download_.on_retry_after(seconds);
      return std::nullopt;
    }
    char* next = nullptr;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &next);
    if (next != nullptr && status() / 100 == 3) return next;
    if (!has_content()) return fail(Errc::io, "{} answered HTTP {}.", host_of(url), status());
    if (download_.on_arrival) download_.on_arrival(url, media_type());
    return std::nullopt;
  }

 private:
  [[nodiscard]] long status() const {
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  [[nodiscard]] std::string media_type() const {
    char* type = nullptr;
    curl_easy_getinfo(curl_.get(), CURLINFO_CONTENT_TYPE, &type);
    return type != nullptr ? type : "";
  }

  [[nodiscard]] bool has_content() const {
    return download_.on_answer || status() == 200 || status() == kPartialContent;
  }

  void announce() {
    if (download_.on_answer && !std::exchange(has_announced_, true))
      download_.on_answer(static_cast<int>(status()), media_type());
  }

  static std::size_t on_bytes(const char* bytes, std::size_t /*one*/, std::size_t count,
                              void* self) {
    auto& request = *static_cast<Request*>(self);
    if (!request.has_content()) return count;
    request.announce();
    const std::int64_t start = request.status() == kPartialContent ? request.download_.from : 0;
    request.stored_ = request.download_.receive(start + request.received_, {bytes, count});
    request.received_ += static_cast<std::int64_t>(count);
    return request.stored_ ? count : CURL_WRITEFUNC_ERROR;
  }

  static int on_tick(void* self, curl_off_t /*unused*/, curl_off_t /*unused*/,
                     curl_off_t /*unused*/, curl_off_t /*unused*/) {
    return static_cast<Request*>(self)->task_.cancelled() ? 1 : 0;
  }

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
  const Download& download_;
  const Task& task_;
  std::int64_t received_ = 0;
  bool has_announced_ = false;
  Result<void> stored_;
};

}  // namespace

bool is_web_address(std::string_view text) {
  const std::string start = fold_case(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::string host_of(const std::string& url) { return part_of(url, CURLUPART_HOST); }

std::string port_of(const std::string& url) { return part_of(url, CURLUPART_PORT); }

bool is_loopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

bool is_ip_address(const std::string& host) {
  in6_addr address{};
  return host.starts_with('[') && host.ends_with(']')
             ? inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) == 1
             : inet_pton(AF_INET, host.c_str(), &address) == 1;
}

Network real_network(bool offline) {
  return [offline](const Download& download, const Task& task) -> Result<void> {
    std::optional<std::string> url = download.url;
    for (int hops = 0; url; ++hops) {
      const std::string host = host_of(*url);
      if (hops > kMostRedirects) return fail(Errc::io, "{} redirects in a loop.", host);
      if (offline && !is_loopback(host)) {
        return fail(Errc::io, "offline mode forbids connecting to {}.", host);
      }
      url = TRY(Request(download, task).get(*url, is_loopback(host)));
    }
    return {};
  };
}

}  // namespace keepstone
