#include "models/model_store.h"

#include <fcntl.h>

#include <algorithm>

#include "base/crypto.h"

namespace keepstone {
namespace {

bool matches_pin(const Path& path, const PinnedFile& pin) {
  const auto file = MappedFile::open(path);
  return file && std::ssize(file->bytes()) == pin.size &&
         to_hex(bytes_of(sha256({file->bytes()}))) == pin.sha256;
}

}  // namespace

bool ModelStore::has(const CatalogModel& model) const {
  return std::ranges::all_of(model.files, [&](const PinnedFile& file) {
    return size_on_disk(folder_of(model) / file.path) == file.size;
  });
}

Result<void> ModelStore::download(const CatalogModel& model, const Task& task) const {
  TRY(create_private_folder(folder_of(model)));
  const FileLock lock = TRY(FileLock::acquire(with_suffix(folder_of(model), ".lock")));
  std::int64_t done = 0;
  for (const PinnedFile& file : model.files) {
    if (!matches_pin(folder_of(model) / file.path, file)) TRY(fetch(model, file, done, task));
    done += file.size;
  }
  return {};
}

Result<void> ModelStore::fetch(const CatalogModel& model, const PinnedFile& file,
                               std::int64_t done_before, const Task& task) const {
  const Path path = folder_of(model) / file.path;
  const Path partial = with_suffix(path, ".part");
  TRY(remove_file(path));
  TRY(create_private_folder(path.parent_path()));
  const File out = TRY(File::open(partial, O_WRONLY | O_CREAT | O_APPEND));
  std::int64_t have = TRY(out.size());
  const auto receive = [&](std::int64_t offset, std::string_view bytes) -> Result<void> {
    if (offset == 0) TRY(out.truncate());
    have = offset + std::ssize(bytes);
    if (have > file.size) return fail(Errc::io, "{} is longer than it should be.", file.path);
    task.report({"Downloading the model", done_before + have, model.size(), true});
    return out.write(bytes);
  };
  const std::string url = fmt("{}/{}/resolve/{}/{}", hub_.substr(0, hub_.find_last_not_of('/') + 1),
                              model.name, model.revision, file.path);

  // A transfer that got somewhere before it broke is worth resuming at once.
  constexpr int kMostTries = 4;
  for (int tries = 1; have < file.size; ++tries) {
    const std::int64_t before = have;
    const Result<void> transfer = network_({url, have, receive}, task);
    if (transfer || have > file.size) break;
    if (transfer.error().code != Errc::io || have == before || tries == kMostTries) return transfer;
  }
  if (!matches_pin(partial, file)) {
    TRY(remove_file(partial));
    return fail(Errc::io, "{} did not match its pinned hash, and was discarded.", file.path);
  }
  TRY(out.sync());
  return rename_durably(partial, path);
}

Result<void> ModelStore::remove(const CatalogModel& model) const {
  std::error_code fault;
  std::filesystem::remove_all(folder_of(model), fault);
  if (fault) {
    return fail(Errc::io, "Cannot remove {}: {}.", folder_of(model).string(), fault.message());
  }
  return {};
}

}  // namespace keepstone
