#pragma once

#include <string>

#include "base/files.h"
#include "base/network.h"
#include "base/task.h"
#include "models/catalog.h"

namespace keepstone {

/// The folder of downloaded models, which every home on the machine shares.
class ModelStore {
 public:
  ModelStore(Path root, std::string hub, Network network)
      : root_(std::move(root)), hub_(std::move(hub)), network_(std::move(network)) {}

  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] Path folder_of(const CatalogModel& model) const { return root_ / model.name; }

  /// Quick: a file gets its name only once its hash is checked, so this looks at sizes alone.
  [[nodiscard]] bool has(const CatalogModel& model) const;

  /// Checks the hash of each file that is present, and fetches those missing or wrong. An
  /// interrupted download goes on where it stopped. Processes take turns.
  [[nodiscard]] Result<void> download(const CatalogModel& model, const Task& task) const;

  [[nodiscard]] Result<void> remove(const CatalogModel& model) const;

 private:
  [[nodiscard]] Result<void> fetch(const CatalogModel& model, const PinnedFile& file,
                                   std::int64_t done_before, const Task& task) const;

  Path root_;
  std::string hub_;
  Network network_;
};

}  // namespace keepstone
