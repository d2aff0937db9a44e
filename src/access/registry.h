#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "base/effects.h"
#include "base/sqlite.h"

namespace keepstone {

/// `access.db`: what a home knows of its agents, across all its minds. It holds names, ids and
/// times, and no remembered text. It stands apart from the minds so that agents are still checked
/// and logged while one is damaged or busy. Safe to share between threads.
class Registry {
 public:
  Registry(const Path& home, Effects effects)
      : path_(home / "access.db"), effects_(std::move(effects)) {}
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  using Work = std::function<Result<void>(Database&)>;

  /// Does nothing while there is no file.
  [[nodiscard]] Result<void> read(const Work& work);
  /// In one transaction. Makes the file, and the home, if need be.
  [[nodiscard]] Result<void> write(const Work& work, bool durable = true);
  /// Leaves nothing that was deleted in the file or its WAL.
  [[nodiscard]] Result<void> scrub();

  [[nodiscard]] bool exists() const { return path_exists(path_); }
  [[nodiscard]] const Effects& effects() const { return effects_; }

 private:
  [[nodiscard]] Result<void> use(bool may_create, const Work& work);

  Path path_;
  Effects effects_;
  std::mutex mutex_;
  std::optional<Database> db_;
  bool has_written_durably_ = false;
};

}  // namespace keepstone
