#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "harvest/reading.h"
#include "memory/door.h"
#include "memory/mind.h"

// Takes in a folder of Markdown as the owner's own pages.

namespace keepstone {

struct AdoptionOptions {
  Privacy privacy = Privacy::private_;
  bool keep_secrets = false;
  /// Whether a page that was forgotten may come back.
  bool readmit = false;
};

struct Adopted {
  /// New pages and new versions. `updated` counts the versions again.
  std::int64_t added = 0;
  std::int64_t updated = 0;
  std::int64_t unchanged = 0;
  std::int64_t skipped = 0;
  std::vector<std::string> warnings;
  DoorCounts door;
};

class Adoption {
 public:
  /// Reads every file before any mind is opened or made. Fails if there is no Markdown.
  [[nodiscard]] static Result<Adoption> read(const std::string& path, Task& task);

  [[nodiscard]] Result<Adopted> store(Mind& mind, const AdoptionOptions& options, Task& task) const;

  struct Note {
    Body body;
    /// The folder that it is in, which tells it from another of its name.
    std::string folder;
    /// Whether it is a page of the owner's that an export wrote.
    bool was_exported = false;
  };

 private:
  void add(const Reading& reading, Record record, const Path& root);

  std::vector<Note> notes_;
  Adopted report_;
};

}  // namespace keepstone
