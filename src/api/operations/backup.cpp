#include "api/table.h"

namespace keepstone {

Operation backup_operation() { return {.name = "backup"}; }

}  // namespace keepstone
