#include "api/table.h"

namespace keepstone {

Operation export_operation() { return {.name = "export"}; }

}  // namespace keepstone
