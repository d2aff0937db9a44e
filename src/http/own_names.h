#pragma once

#include <string>
#include <vector>

// What other machines on its network may call this one.

namespace keepstone {

/// Its host name, and that name under .local.
[[nodiscard]] std::vector<std::string> own_host_names();

/// Of the interfaces that are up, less loopback and link-local ones, with IPv6 in brackets. The
/// likeliest to be reached from a phone comes first.
[[nodiscard]] std::vector<std::string> own_addresses();

}  // namespace keepstone
