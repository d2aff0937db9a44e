#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/result.h"
#include "base/text.h"

// What an import refuses. Each is far above what real exports reach; docs/import.md lists them.

namespace keepstone {

/// One conversation, line or row, which is held in memory whole.
inline constexpr std::size_t kLargestRecord = 64'000'000;
/// One message, document or attachment, which is stored in one transaction.
inline constexpr std::size_t kLargestText = 32'000'000;
inline constexpr std::int64_t kLargestDownload = 200'000'000;
inline constexpr long kLongestDownloadSeconds = 120;
inline constexpr int kDeepestArchive = 4;
/// An archive may expand to this many times its size, or to the allowance if that is more.
inline constexpr std::int64_t kMostExpansion = 200;
inline constexpr std::int64_t kExpansionAllowance = 250'000'000;

[[nodiscard]] inline std::unexpected<Error> record_too_large(std::string_view place) {
  return fail(
      Errc::too_large,
      "{}: the record that starts here is over {}, the most that one conversation or row "
      "may be. Look there for a bracket or quote that is never closed, or split the record.",
      place, format_size(kLargestRecord));
}

[[nodiscard]] inline std::unexpected<Error> document_too_large() {
  return fail(Errc::invalid_input,
              "it is over {}, the most that one document or attachment may be. Split it.",
              format_size(kLargestText));
}

}  // namespace keepstone
