#include "base/storage_key.h"

#include <sqlite3mc_amalgamation.h>

#include "base/crypto.h"

namespace keepstone {

KeyId id_of_key(const Bytes<32>& key) {
  const Hash derived = hmac(key, {"key id"});
  KeyId id{};
  std::copy_n(derived.begin(), id.size(), id.begin());
  return id;
}

FileHeader FileHeader::of(const Path& path) {
  std::string start(24, '\0');
  sqlite3* connection = nullptr;
  sqlite3_file* file = nullptr;
  const bool was_read =
      sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READONLY, "unix") == SQLITE_OK &&
      sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER,
                           static_cast<void*>(&file)) == SQLITE_OK &&
      file->pMethods->xRead(file, start.data(), static_cast<int>(start.size()), 0) == SQLITE_OK;
  sqlite3_close(connection);
  if (!was_read) return {};
  if (start.starts_with("SQLite format 3")) return {.is_plain = true};
  // The cipher leaves bytes 16 to 23 readable. They say that each page reserves 32 bytes.
  if (!start.ends_with(bytes_of(Bytes<4>{32, 64, 32, 32}))) return {};
  return {.key = to_fixed<16>(start.substr(0, 16))};
}

}  // namespace keepstone
