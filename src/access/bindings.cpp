#include "access/bindings.h"

#include "base/places.h"

namespace keepstone {

Result<Bindings> Bindings::load(Registry& registry) {
  Bindings bindings;
  TRY(registry.read([&](Database& db) -> Result<void> {
    Rows rows =
        TRY(db.query("SELECT folder, project, mind FROM bindings ORDER BY length(folder) DESC"));
    while (TRY(rows.next()))
      bindings.all.push_back(
          {rows.bytes(0), std::string(rows.bytes(1)), std::string(rows.bytes(2))});
    return {};
  }));
  return bindings;
}

std::string Bindings::mind_of_path(std::string_view path) const {
  if (all.empty() || !path.starts_with('/')) return {};
  const Path real = real_path(path);
  const auto found = std::ranges::find_if(
      all, [&](const Binding& binding) { return is_inside(real, binding.folder); });
  return found == all.end() ? "" : found->mind;
}

std::string Bindings::mind_of_project(std::string_view project) const {
  const auto found = std::ranges::find(all, project, &Binding::project);
  // A project with no remote is named by its folder.
  return project.empty() || found == all.end() ? mind_of_path(project) : found->mind;
}

std::string Bindings::mind_of(std::string_view path, std::string_view project) const {
  const std::string mind = mind_of_path(path);
  return mind.empty() ? mind_of_project(project) : mind;
}

bool Bindings::is_bound(std::string_view mind) const {
  return std::ranges::contains(all, mind, &Binding::mind);
}

Result<void> bind_folder(Registry& registry, const Binding& binding) {
  return registry.write([&](Database& db) {
    return db.run("INSERT OR REPLACE INTO bindings VALUES (?, ?, ?)",
                  {binding.folder.native(), binding.project, binding.mind});
  });
}

Result<bool> unbind_folder(Registry& registry, const Path& folder) {
  bool was_bound = false;
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM bindings WHERE folder = ?", {folder.native()}));
    was_bound = db.changes() > 0;
    return {};
  }));
  return was_bound;
}

}  // namespace keepstone
