#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "access/registry.h"

namespace keepstone {

/// A folder whose content belongs in one mind.
struct Binding {
  /// With symbolic links resolved.
  Path folder;
  /// What agents' logs call it, if it is a project of its own.
  std::string project;
  std::string mind;
};

struct Bindings {
  std::vector<Binding> all;

  [[nodiscard]] static Result<Bindings> load(Registry& registry);

  /// Each gives the mind's name, or an empty one. The innermost folder decides.
  [[nodiscard]] std::string mind_of_path(std::string_view path) const;
  [[nodiscard]] std::string mind_of_project(std::string_view project) const;
  /// By the path, or else by the project.
  [[nodiscard]] std::string mind_of(std::string_view path, std::string_view project) const;
  [[nodiscard]] bool is_bound(std::string_view mind) const;
};

/// Replaces the folder's earlier binding.
[[nodiscard]] Result<void> bind_folder(Registry& registry, const Binding& binding);
/// False if it was not bound.
[[nodiscard]] Result<bool> unbind_folder(Registry& registry, const Path& folder);

}  // namespace keepstone
