#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harvest/intake.h"
#include "harvest/survey.h"

namespace keepstone {

struct ImportReport {
  Id run;
  IntakeCounts counts;
  /// Records that were damaged, or are not memories. The warnings say which and why.
  std::int64_t skipped = 0;
  /// Files not read: an export's account files, and those of no known format.
  std::int64_t files_left_out = 0;
  std::vector<std::string> warnings;
};

/// Sources that have been read through once, and found fit to store.
class Import {
 public:
  /// Touches no mind. Fails if any of the sources is bad input.
  [[nodiscard]] static Result<Import> prepare(std::vector<Source> sources,
                                              const ReadOptions& options, Task& task,
                                              Transcriber transcriber = {});

  /// Reads them again, into the mind. If it fails or is cancelled, what was committed stays, and
  /// running it again adds the rest.
  [[nodiscard]] Result<ImportReport> store(Mind& mind, const Filing& filing, Task& task) const;

  /// Whether a file in a folder or list was left out for a fault, which the warnings give.
  [[nodiscard]] bool failed_to_read(const Path& path) const;

 private:
  struct Part {
    Source source;
    Survey survey;
  };

  std::vector<Part> parts_;
  Transcriber transcriber_;
};

}  // namespace keepstone
