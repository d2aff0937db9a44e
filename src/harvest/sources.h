#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/network.h"
#include "base/task.h"
#include "base/time.h"
#include "harvest/source_file.h"
#include "harvest/stream.h"

namespace keepstone {

using SourceVisitor = std::function<Result<void>(const SourceFile&, Stream&)>;

/// Everything under one path that the owner gave. It can be walked more than once.
class Source {
 public:
  /// `argument` is a file, a folder, or "-" for standard input. A pipe is kept in a nameless file.
  [[nodiscard]] static Result<Source> open(const std::string& argument, const Task& task);

  /// `name` says what kind of file it is. In an archive FOLDER.zip, what lies under FOLDER/ reads
  /// as that folder would, and is in the same place each time that `sender` sends it.
  [[nodiscard]] static Source of_upload(std::string_view name, std::shared_ptr<File> file,
                                        std::string_view sender, std::optional<Time> modified);

  /// Downloads one address, and none that it links to.
  [[nodiscard]] static Result<Source> fetch(const std::string& url, const Network& network,
                                            Time now, const Task& task);
  /// Files that we found, rather than the owner named. It is no fault if they hold nothing.
  [[nodiscard]] static Source of_files(std::string name, const std::vector<Path>& paths);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool may_be_empty() const { return may_be_empty_; }

  /// Visits each file in order of name, going into archives but not into hidden folders or through
  /// links. A file that cannot be opened is visited with a stream that fails. Beyond the limits on
  /// nesting and expansion it fails with `too_large`.
  [[nodiscard]] Result<void> walk(const SourceVisitor& visit, std::string_view stage,
                                  const Task& task) const;

 private:
  std::string name_;
  std::vector<SourceFile> files_;
  /// What came through a pipe or the network.
  std::shared_ptr<File> piped_;
  /// Of an upload: what the `location` of each file of a folder starts with.
  std::string place_;
  bool may_be_empty_ = false;
};

}  // namespace keepstone
