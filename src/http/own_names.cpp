#include "http/own_names.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <ranges>

#include "base/process.h"
#include "base/text.h"
#include "http/sites.h"

namespace keepstone {
namespace {

bool leads_to_guests(std::string_view interface) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc",
                                       "lxd", "cni", "podman", "bridge"});
  return std::ranges::any_of(
      kPrefixes, [&](std::string_view prefix) { return interface.starts_with(prefix); });
}

}  // namespace

std::vector<std::string> own_host_names() {
  const std::string host = host_in(host_name());
  if (host.empty()) return {};
  return {host, host.substr(0, host.find('.')) + ".local"};
}

std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> list(first, freeifaddrs);
  // By whether it leads to containers or virtual machines, is IPv6, or is a tunnel.
  std::multimap<std::array<bool, 3>, std::string> ranked;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || (each->ifa_flags & IFF_RUNNING) == 0 ||
        (each->ifa_flags & IFF_LOOPBACK) != 0)
      continue;
    const bool is_six = each->ifa_addr->sa_family == AF_INET6;
    if (!is_six && each->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, NI_MAXHOST> spelled{};
    if (getnameinfo(each->ifa_addr, is_six ? sizeof(sockaddr_in6) : sizeof(sockaddr_in),
                    spelled.data(), NI_MAXHOST, nullptr, 0, NI_NUMERICHOST) != 0)
      continue;
    const std::string address = spelled.data();
    if (address.starts_with("fe80:") || address.starts_with("169.254.")) continue;
    ranked.emplace(std::array{leads_to_guests(each->ifa_name), is_six,
                              (each->ifa_flags & IFF_POINTOPOINT) != 0},
                   is_six ? fmt("[{}]", address) : address);
  }
  return std::views::values(ranked) | std::ranges::to<std::vector>();
}

}  // namespace keepstone
