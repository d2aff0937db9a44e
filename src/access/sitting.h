#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/registry.h"
#include "base/crypto.h"
#include "base/id.h"

namespace keepstone {

/// What hooks have put before the model in one session of an agent, so that nothing is put there
/// twice. It is kept for thirty days.
class Sitting {
 public:
  [[nodiscard]] static Result<Sitting> load(Registry& registry, std::string_view session);

  [[nodiscard]] const std::vector<Id>& items() const { return items_; }
  [[nodiscard]] bool has_told(std::string_view notice) const;
  /// When the agent last cut its context short.
  [[nodiscard]] std::optional<Time> compacted_at() const { return compacted_at_; }

  [[nodiscard]] Result<void> add(const std::vector<Id>& items,
                                 const std::vector<std::string>& notices) const;
  /// Starts afresh, since the model no longer has any of it.
  [[nodiscard]] Result<void> note_compaction();

 private:
  Sitting(Registry& registry, const Hash& session) : registry_(&registry), session_(session) {}

  Registry* registry_;
  Hash session_;
  std::vector<Id> items_;
  std::vector<Hash> notices_;
  std::optional<Time> compacted_at_;
};

}  // namespace keepstone
