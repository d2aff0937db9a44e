#pragma once

#include <functional>
#include <optional>
#include <string>

#include "api/home.h"

namespace keepstone {

/// One request's hold on one mind. It borrows a connection when it first needs one.
class Session {
 public:
  /// `name` must be `is_plain_name`.
  Session(Home& home, std::string name, Lane lane);

  [[nodiscard]] const MindFiles& files() const { return files_; }

  [[nodiscard]] Lane lane() const { return lane_; }

  /// Runs `work` on the mind; on an empty one if there is none yet; or, with a notice and
  /// `is_fallback`, on the spare copy if the mind cannot be read. That closes the connection, so a
  /// `Mind*` from before this call must not be used after it.
  using Reader = std::function<Result<void>(Mind&, bool is_fallback)>;
  [[nodiscard]] Result<void> read(Task& task, const Reader& work);

  /// The mind, for a change. The first creates it; the second fails with `not_found` if there is
  /// none. Neither ever gives the spare copy.
  [[nodiscard]] Result<Mind*> mind_or_new(Task& task);
  [[nodiscard]] Result<Mind*> existing_mind(Task& task);

  /// Gives the connection back, as it must before another session of this thread takes one. Says
  /// so if erased text may still be on the disk.
  void release(Task& task);

  [[nodiscard]] std::string no_mind_yet() const;

 private:
  [[nodiscard]] Result<Mind*> open(Task& task);

  Home* home_;
  MindFiles files_;
  Lane lane_;
  MindCache::Loan loan_;
};

}  // namespace keepstone
