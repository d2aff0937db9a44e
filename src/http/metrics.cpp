#include "http/metrics.h"

#include "base/result.h"

namespace keepstone {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

}  // namespace

void Metrics::count(const std::string& route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  Tally& tally = routes_[route];
  ++tally.by_status[status];
  ++tally.count;
  tally.seconds += seconds;
  for (std::size_t i = 0; i < kBounds.size(); ++i) {
    if (seconds <= kBounds[i]) ++tally.within[i];
  }
}

std::string Metrics::text(std::size_t open_minds, std::int64_t under_way) {
  constexpr std::string_view kRequests = "keepstone_http_requests_total";
  constexpr std::string_view kDuration = "keepstone_http_request_duration_seconds";
  std::string requests = heading(kRequests, "counter", "Requests answered.");
  std::string durations = heading(kDuration, "histogram", "Time until a reply begins.");
  const std::scoped_lock lock(mutex_);
  for (const auto& [route, tally] : routes_) {
    const std::string label = fmt("route=\"{}\"", route);
    for (const auto& [status, count] : tally.by_status) {
      requests += fmt("{}{{{},status=\"{}\"}} {}\n", kRequests, label, status, count);
    }
    for (std::size_t i = 0; i < kBounds.size(); ++i) {
      durations +=
          fmt("{}_bucket{{{},le=\"{}\"}} {}\n", kDuration, label, kBounds[i], tally.within[i]);
    }
    durations += fmt("{}_bucket{{{},le=\"+Inf\"}} {}\n", kDuration, label, tally.count);
    durations += fmt("{}_sum{{{}}} {}\n", kDuration, label, tally.seconds);
    durations += fmt("{}_count{{{}}} {}\n", kDuration, label, tally.count);
  }
  const auto gauge = [](std::string_view name, std::string_view help, auto value) {
    return heading(name, "gauge", help) + fmt("{} {}\n", name, value);
  };
  return requests + durations +
         gauge("keepstone_http_requests_in_flight", "Requests under way.", under_way) +
         gauge("keepstone_open_minds", "Minds held open.", open_minds);
}

}  // namespace keepstone
