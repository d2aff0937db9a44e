#include "support/faulty_disk.h"

#include <sqlite3mc_amalgamation.h>

#include <map>

namespace keepstone {
namespace {

/// The real methods, with two replaced.
struct Methods {
  sqlite3_io_methods replaced;
  const sqlite3_io_methods* real;
  bool is_wal;
};

FaultyDisk* disk = nullptr;
sqlite3_vfs vfs{};

const Methods& methods_of(sqlite3_file* file) {
  return *reinterpret_cast<const Methods*>(file->pMethods);
}

bool refuses() {
  if (disk->operations_left-- > 0) return false;
  disk->has_refused = true;
  return true;
}

int write_unless_full(sqlite3_file* file, const void* bytes, int count, sqlite3_int64 offset) {
  return refuses() ? SQLITE_FULL : methods_of(file).real->xWrite(file, bytes, count, offset);
}

int sync_unless_full(sqlite3_file* file, int /*flags*/) {
  if (methods_of(file).is_wal) ++disk->wal_syncs;
  return refuses() ? SQLITE_FULL : SQLITE_OK;
}

int open_file(sqlite3_vfs* /*self*/, const char* name, sqlite3_file* file, int flags,
              int* granted) {
  static std::map<std::pair<const sqlite3_io_methods*, bool>, Methods> known;
  sqlite3_vfs* real = sqlite3_vfs_find(nullptr);
  const int code = real->xOpen(real, name, file, flags, granted);
  if (file->pMethods == nullptr) return code;
  const bool is_wal = (flags & SQLITE_OPEN_WAL) != 0;
  Methods& methods = known[{file->pMethods, is_wal}] = {*file->pMethods, file->pMethods, is_wal};
  methods.replaced.xWrite = write_unless_full;
  methods.replaced.xSync = sync_unless_full;
  file->pMethods = &methods.replaced;
  return code;
}

}  // namespace

FaultyDisk::FaultyDisk() {
  disk = this;
  vfs = *sqlite3_vfs_find(nullptr);
  vfs.zName = kName;
  vfs.xOpen = open_file;
  sqlite3_vfs_register(&vfs, 0);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs);
  disk = nullptr;
}

void FaultyDisk::fill_up_after(std::int64_t operations) {
  operations_left = operations;
  has_refused = false;
}

}  // namespace keepstone
