#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/task.h"
#include "base/time.h"
#include "harvest/stream.h"

namespace keepstone {

/// A file to be read, which may lie inside folders and archives.
struct SourceFile {
  /// For people, and unique in one import: "exports/chats.zip/conversations.json".
  std::string name;
  /// The file on the disk that is or holds it. Empty for standard input.
  std::string path;
  /// The `name` of the outermost archive that it is in, if any.
  std::string archive;
  /// Whether the owner named this very file, rather than something that holds it.
  bool was_named = false;
  std::optional<Time> modified;
};

using SourceVisitor = std::function<Result<void>(const SourceFile&, Stream&)>;

/// Everything under one path that the owner gave. It can be walked more than once.
class Source {
 public:
  /// `argument` is a file, a folder, or "-" for standard input. A pipe is kept in a nameless file.
  [[nodiscard]] static Result<Source> open(const std::string& argument, const Task& task);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Visits each file in order of name, going into archives but not into hidden folders or through
  /// links. A file that cannot be opened is visited with a stream that fails. Beyond the limits on
  /// nesting and expansion it fails with `too_large`.
  [[nodiscard]] Result<void> walk(const SourceVisitor& visit, std::string_view stage,
                                  const Task& task) const;

 private:
  std::string name_;
  std::vector<SourceFile> files_;
  std::shared_ptr<File> piped_;
};

}  // namespace keepstone
