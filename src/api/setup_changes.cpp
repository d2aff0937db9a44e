#include "api/setup_changes.h"

#include "base/process.h"

namespace keepstone {

Launch launch_of(const Home& home) {
  Launch launch{program_path(), home.path()};
  if (environment("KEEPSTONE_MODELS") || environment("XDG_CACHE_HOME"))
    launch.models = home.model_store().root();
  return launch;
}

Json to_json(const std::vector<FileChange>& changes) {
  Json list = Json::array();
  for (const FileChange& change : changes)
    list.push_back({{"path", change.path.string()}, {"difference", difference(change)}});
  return list;
}

}  // namespace keepstone
