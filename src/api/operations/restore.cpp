#include "api/table.h"

namespace keepstone {

Operation restore_operation() { return {.name = "restore"}; }

}  // namespace keepstone
