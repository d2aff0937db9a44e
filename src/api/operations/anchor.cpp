#include "api/table.h"

namespace keepstone {

Operation anchor_operation() { return {.name = "anchor"}; }

}  // namespace keepstone
