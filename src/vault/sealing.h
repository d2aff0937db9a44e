#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/result.h"

// The two formats that a backup is made of, age and tar, so that stock programs open it.

namespace keepstone {

/// An X25519 key of the age format, in its text form.
struct AgeKey {
  std::string identity;
  std::string recipient;

  [[nodiscard]] static AgeKey from_seed(const Secret& seed);

  /// Nothing if it was sealed for other keys, or has been changed.
  [[nodiscard]] std::optional<std::string> open(std::string_view sealed) const;

  /// A key file that `age -d -i` takes. `work` is the logarithm of scrypt's rounds.
  [[nodiscard]] Result<std::string> wrap(std::string_view passphrase, std::uint8_t work) const;
  [[nodiscard]] static std::optional<AgeKey> unwrap(std::string_view wrapped,
                                                    std::string_view passphrase);
};

[[nodiscard]] Result<std::string> seal_for(std::span<const std::string> recipients,
                                           std::string_view plain);

/// Contents by name.
using TarFiles = std::map<std::string, std::string, std::less<>>;

[[nodiscard]] Result<std::string> to_tar(const TarFiles& files);
[[nodiscard]] std::optional<TarFiles> from_tar(std::string_view tar);

}  // namespace keepstone
