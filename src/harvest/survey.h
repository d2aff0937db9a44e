#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harvest/recordings.h"
#include "harvest/sources.h"

namespace keepstone {

/// What a first reading of a source found. Nothing is stored until every source has passed one,
/// which is why bad input leaves a mind as it was.
struct Survey {
  /// By `SourceFile::name`, each with whatever the first reading settled. A file that failed part
  /// of the way through is not here: a zip's checksum fails last, after it has given wrong bytes.
  std::map<std::string, ReadOptions> files;
  std::int64_t records = 0;
  /// About the files that will not be read.
  std::vector<std::string> warnings;
  std::int64_t skipped = 0;
  std::int64_t files_left_out = 0;
  /// The paths of those that could not be read, and may be next time.
  std::set<std::string> failed;
  /// The files that records name, when attachments are wanted.
  std::set<std::string> assets;
};

/// Reads everything once. Fails, naming the file and the place, if nothing in the source is usable,
/// if a limit is passed, or if the owner has to settle something first.
[[nodiscard]] Result<Survey> survey(const Source& source, const ReadOptions& options,
                                    const Transcriber& transcriber, Task& task);

/// A reader's sentence about a file, after the file's name.
[[nodiscard]] std::string about_file(std::string_view name, std::string_view sentence);

}  // namespace keepstone
