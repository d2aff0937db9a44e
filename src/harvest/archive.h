#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/time.h"
#include "harvest/stream.h"

namespace keepstone {

/// Whether a file that starts this way is a zip, a tar, or compressed with gzip, zstd, xz or bzip2.
[[nodiscard]] bool is_archive(std::string_view start);

struct ArchiveEntry {
  /// Empty for the one file inside plain compression.
  std::string name;
  std::optional<Time> modified;
};

using EntryVisitor = std::function<Result<void>(const ArchiveEntry&, ByteSource content)>;

/// Visits each regular file in order. Nothing is written to the disk. Given the `file` that the
/// stream reads, a zip is read by its central directory. Damage is `invalid_input`.
[[nodiscard]] Result<void> read_archive(Stream& stream, const File* file,
                                        const EntryVisitor& visit);

}  // namespace keepstone
