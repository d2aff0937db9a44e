#include "memory/shared_caches.h"

#include <sys/stat.h>

#include <map>
#include <mutex>

namespace keepstone {

std::shared_ptr<SharedCaches> SharedCaches::of(const Path& file, const Database& db) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || db.has_moved()) return std::make_shared<SharedCaches>();
  // No other file can have these numbers while a connection holds this one open.
  static std::map<std::pair<dev_t, ino_t>, std::weak_ptr<SharedCaches>> open_files;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::erase_if(open_files, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<SharedCaches>& known = open_files[{status.st_dev, status.st_ino}];
  std::shared_ptr<SharedCaches> caches = known.lock();
  if (!caches) known = caches = std::make_shared<SharedCaches>();
  return caches;
}

}  // namespace keepstone
