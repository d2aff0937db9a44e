#include "log/unlock.h"

namespace keepstone {

Result<StorageKey> unlock(const MindFiles& /*files*/, Task& /*task*/) { return std::nullopt; }

}  // namespace keepstone
