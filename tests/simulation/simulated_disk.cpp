#include "simulation/simulated_disk.h"

#include <fcntl.h>
#include <sqlite3mc_amalgamation.h>
#include <unistd.h>

#include <cerrno>

#include "base/places.h"

namespace keepstone {
namespace {

using StepKind = FileStep::Kind;

SimulatedDisk* current_disk = nullptr;

/// An open database, journal or WAL: the real methods, with some replaced.
struct WatchedFile {
  sqlite3_io_methods methods;
  const sqlite3_io_methods* real;
  Path path;
  /// Null for a temporary file, which no crash leaves behind.
  DiskModel::Node node;
  /// SQLite syncs the folder of a new journal or WAL along with its first sync.
  bool syncs_its_folder;
};

WatchedFile& watched(sqlite3_file* file) {
  return *reinterpret_cast<WatchedFile*>(const_cast<sqlite3_io_methods*>(file->pMethods));
}

sqlite3_vfs* unix_vfs() { return sqlite3_vfs_find("unix"); }

/// `code` is what SQLite calls a failure of this step.
int refusal(int code, StepKind kind, const Path& path, std::string_view written = {}) {
  const int cause = current_disk->take(kind, path, written);
  if (cause == 0) return SQLITE_OK;
  return cause == ENOSPC ? SQLITE_FULL : code;
}

int simulated_read(sqlite3_file* file, void* into, int count, sqlite3_int64 offset) {
  const int code = refusal(SQLITE_IOERR_READ, StepKind::read, watched(file).path);
  return code != SQLITE_OK ? code : watched(file).real->xRead(file, into, count, offset);
}

int simulated_size(sqlite3_file* file, sqlite3_int64* size) {
  const int code = refusal(SQLITE_IOERR_FSTAT, StepKind::read, watched(file).path);
  return code != SQLITE_OK ? code : watched(file).real->xFileSize(file, size);
}

int simulated_write(sqlite3_file* file, const void* from, int count, sqlite3_int64 offset) {
  const WatchedFile& its = watched(file);
  const std::string_view bytes(static_cast<const char*>(from), static_cast<std::size_t>(count));
  if (const int code = refusal(SQLITE_IOERR_WRITE, StepKind::write, its.path, bytes)) return code;
  if (its.node)
    its.node->unsynced.push_back({static_cast<std::size_t>(offset), std::string(bytes)});
  return its.real->xWrite(file, from, count, offset);
}

int simulated_truncate(sqlite3_file* file, sqlite3_int64 size) {
  const WatchedFile& its = watched(file);
  if (const int code = refusal(SQLITE_IOERR_TRUNCATE, StepKind::truncate, its.path)) return code;
  if (its.node) its.node->unsynced.push_back({static_cast<std::size_t>(size)});
  return its.real->xTruncate(file, size);
}

int simulated_sync(sqlite3_file* file, int /*flags*/) {
  WatchedFile& its = watched(file);
  if (const int code = refusal(SQLITE_IOERR_FSYNC, StepKind::sync, its.path)) return code;
  if (its.node) current_disk->sync(its.path, its.node);
  if (std::exchange(its.syncs_its_folder, false))
    current_disk->model.sync_folder(its.path.parent_path());
  return SQLITE_OK;
}

int simulated_close(sqlite3_file* file) {
  const std::unique_ptr<WatchedFile> its(&watched(file));
  file->pMethods = its->real;
  return its->real->xClose(file);
}

int simulated_open(sqlite3_vfs* /*self*/, const char* name, sqlite3_file* file, int flags,
                   int* granted) {
  const Path path = name == nullptr ? "" : name;
  file->pMethods = nullptr;
  if (const int code = refusal(SQLITE_CANTOPEN, StepKind::open, path)) return code;
  if (const int code = unix_vfs()->xOpen(unix_vfs(), name, file, flags, granted)) return code;
  const bool is_new_journal = (flags & SQLITE_OPEN_CREATE) != 0 &&
                              (flags & (SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_WAL)) != 0;
  auto* its = new WatchedFile{*file->pMethods, file->pMethods, path,
                              path.empty() ? nullptr : current_disk->model.create(path, false),
                              is_new_journal};
  its->methods.xRead = simulated_read;
  its->methods.xFileSize = simulated_size;
  its->methods.xWrite = simulated_write;
  its->methods.xTruncate = simulated_truncate;
  its->methods.xSync = simulated_sync;
  its->methods.xClose = simulated_close;
  file->pMethods = &its->methods;
  return SQLITE_OK;
}

int simulated_delete(sqlite3_vfs* /*self*/, const char* name, int syncs_folder) {
  if (const int code = refusal(SQLITE_IOERR_DELETE, StepKind::remove, name)) return code;
  current_disk->model.remove(name);
  if (syncs_folder != 0) current_disk->model.sync_folder(Path(name).parent_path());
  return unix_vfs()->xDelete(unix_vfs(), name, 0);
}

}  // namespace

SimulatedDisk::SimulatedDisk(const Path& root, const DiskImage& image)
    : model(root, image), root_(root) {
  // Never unregistered, since the cipher's layer keeps a pointer to it.
  static sqlite3_vfs vfs = *unix_vfs();
  if (sqlite3_vfs_find(kVfs) == nullptr) {
    vfs.zName = kVfs;
    vfs.xOpen = simulated_open;
    vfs.xDelete = simulated_delete;
    sqlite3_vfs_register(&vfs, 0);
  }
  write_image(root, image);
  invariant(std::exchange(current_disk, this) == nullptr);
  set_file_gate([this](const FileStep& step) { return pass(step); });
}

SimulatedDisk::~SimulatedDisk() {
  set_file_gate({});
  current_disk = nullptr;
}

int SimulatedDisk::take(StepKind kind, const Path& path, std::string_view written) {
  const std::scoped_lock lock(mutex_);
  const std::size_t step = steps.size();
  steps.push_back({kind, path});
  if (!watched_word.empty() && written.contains(watched_word)) word_written_to.push_back(path);
  if (fault == Fault::none || step < faulty_step) return 0;
  if (fault != Fault::full) return fault == Fault::dead || step == faulty_step ? EIO : 0;
  const bool needs_room = kind == StepKind::write || kind == StepKind::make_folder;
  return needs_room ? ENOSPC : 0;
}

void SimulatedDisk::sync(const Path& path, const DiskModel::Node& node) {
  if (!unsynced_ending.empty() && path.native().ends_with(unsynced_ending)) return;
  if (node->is_folder) {
    model.sync_folder(path);
  } else {
    DiskModel::sync(*node);
  }
}

int SimulatedDisk::pass(const FileStep& step) {
  const Path& path = *step.path;
  if (!is_inside(path, root_)) return 0;
  if (const int cause = take(step.kind, path, step.bytes)) return cause;
  switch (step.kind) {
    case StepKind::open:
      if ((step.number & O_CREAT) != 0 && model.find(path.parent_path())) model.create(path, false);
      if ((step.number & O_TRUNC) != 0 && model.find(path))
        model.find(path)->unsynced.emplace_back();
      break;
    case StepKind::write:
      model.find(path)->unsynced.push_back(
          {static_cast<std::size_t>(lseek(step.number, 0, SEEK_CUR)), std::string(step.bytes)});
      break;
    case StepKind::truncate: model.find(path)->unsynced.emplace_back(); break;
    case StepKind::sync: sync(path, model.find(path)); break;
    case StepKind::rename: model.rename(path, *step.to); break;
    case StepKind::remove: model.remove(path); break;
    case StepKind::make_folder: model.create(path, true); break;
    case StepKind::read: break;
  }
  return 0;
}

}  // namespace keepstone
