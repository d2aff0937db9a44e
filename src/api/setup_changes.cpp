#include "api/setup_changes.h"

#include "base/process.h"

namespace keepstone {
namespace {

/// A link on the PATH outlasts an upgrade, where the versioned folder that it leads to does not.
Path lasting_path_of_program() {
  const std::optional<Path> on_path = find_program("keepstone");
  return on_path && real_path(*on_path) == real_path(program_path()) ? *on_path : program_path();
}

}  // namespace

Launch launch_of(const Home& home) {
  Launch launch{lasting_path_of_program(), home.path()};
  if (environment("KEEPSTONE_MODELS") || environment("XDG_CACHE_HOME"))
    launch.models = home.model_store().root();
  launch.is_offline = home.is_offline() && !home.settings().offline;
  return launch;
}

Json to_json(const std::vector<FileChange>& changes) {
  Json list = Json::array();
  for (const FileChange& change : changes)
    list.push_back({{"path", change.path.string()}, {"difference", difference(change)}});
  return list;
}

}  // namespace keepstone
