#pragma once

#include <keepstone_bridge.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Bytes on their way to and from the Rust libraries.

namespace keepstone {

[[nodiscard]] inline KsBytes for_bridge(std::string_view bytes) {
  return {bytes.data(), bytes.size()};
}

/// Copies the buffer and frees it. Nothing for null, which is how the bridge fails.
[[nodiscard]] inline std::optional<std::string> take_buffer(KsBuffer* buffer) {
  if (buffer == nullptr) return std::nullopt;
  const std::unique_ptr<KsBuffer, decltype(&ks_buffer_free)> owned(buffer, ks_buffer_free);
  const KsBytes bytes = ks_buffer_bytes(buffer);
  return std::string(bytes.start, bytes.length);
}

}  // namespace keepstone
