#include "api/new_file.h"

#include <fcntl.h>

#include <tuple>

namespace keepstone {

Result<void> write_new_file(const Path& path, std::string_view content) {
  const File file = TRY(File::open(path, O_WRONLY | O_CREAT | O_EXCL));
  Result<void> written = file.write(content).and_then([&] { return file.sync(); });
  if (!written) std::ignore = remove_file(path);
  return written;
}

}  // namespace keepstone
