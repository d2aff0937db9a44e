#pragma once

#include "http/certificate.h"
#include "http/server.h"

// Under which names a server is reached. The options must have been checked.

namespace keepstone {

[[nodiscard]] ServerAddress address_of(const ServerOptions& options, int port,
                                       std::string fingerprint);

/// The home's own, good for every name that the options give or that an invitation would use.
[[nodiscard]] Result<KeptCertificate> certificate_for(Home& home, const ServerOptions& options);

}  // namespace keepstone
