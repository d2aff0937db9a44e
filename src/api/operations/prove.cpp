#include "api/table.h"

namespace keepstone {

Operation prove_operation() { return {.name = "prove"}; }

}  // namespace keepstone
