#pragma once

#include <span>
#include <string>

#include "base/files.h"
#include "base/time.h"

namespace keepstone {

/// The self-signed certificate that a home keeps for `serve --tls`.
struct KeptCertificate {
  /// PEM, with the key and the certificate, so that no crash leaves one without the other.
  Path file;
  /// SHA-256, as browsers show it.
  std::string fingerprint;
  Time renew_at = 0;
  bool is_new = false;
};

/// The one that is there, unless it is unreadable, within 30 days of its end, or lacks one of
/// `needed`. A new one also has `others`. Each is a name or an address, with IPv6 in brackets.
[[nodiscard]] Result<KeptCertificate> keep_certificate(const Path& home,
                                                       std::span<const std::string> needed,
                                                       std::span<const std::string> others,
                                                       Time now);

}  // namespace keepstone
