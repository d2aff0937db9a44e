#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "access/consent.h"
#include "access/grants.h"

namespace keepstone {

/// Who is asking, as their transport has established it.
struct Caller {
  Grant grant;
  /// For the audit: "terminal", "library", "mcp", "hook", "http" or "proxy".
  std::string_view transport;
  /// Whether it runs on this machine as the owner's user, and so may name its files.
  bool is_local = false;
  /// Where it is working. Empty if that is not known.
  std::string folder;
  /// The mind that it wants unless a request names another. Empty for the usual one.
  std::string mind;
  /// Another provider that gets what it reads, beside its grant's.
  std::string relays_to;
  /// The id of the browser in which the owner is signed in. Empty for any other caller.
  std::string browser;

  /// The owner, at a command line on this machine.
  [[nodiscard]] static Caller owner(std::string mind = {});
  /// An agent that this machine has started in `folder`. Fails unless the owner has connected it.
  /// One with no name may read and write `mind` alone, or else the mind of its folder.
  [[nodiscard]] static Result<Caller> agent(Registry& registry, const std::string& name,
                                            std::string_view transport, const std::string& folder,
                                            const std::string& mind);

  [[nodiscard]] bool is_owner() const { return grant.permission == Permission::owner; }
  [[nodiscard]] bool may_use(std::string_view mind_name) const;
  /// Of its folder.
  [[nodiscard]] std::string project() const;

  /// What its grant and a mind's consents together let it read. If a missing consent narrows that,
  /// it is a notice.
  [[nodiscard]] Scope scope_under(const Policy& policy, std::string_view mind_name,
                                  Task& task) const;
};

[[nodiscard]] std::string current_folder();

}  // namespace keepstone
