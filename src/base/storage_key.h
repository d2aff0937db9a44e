#pragma once

#include "base/sqlite.h"

namespace keepstone {

/// Names a storage key and says nothing of it. A file encrypted with the key begins with these
/// bytes.
using KeyId = Bytes<16>;

[[nodiscard]] KeyId id_of_key(const Bytes<32>& key);

/// What the start of a database file says. Both are empty if it is missing or damaged there.
struct FileHeader {
  bool is_plain = false;
  std::optional<KeyId> key;

  /// Safe while this process has the file open, unlike a read of our own: closing any descriptor
  /// of a file drops all of the process's locks on it.
  [[nodiscard]] static FileHeader of(const Path& path);
};

}  // namespace keepstone
