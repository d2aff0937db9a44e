#pragma once

#include "gate/evidence.h"

namespace keepstone {

/// Takes out courtesies that look like reports or questions ("Glad you asked"), and puts in the "I"
/// that chat leaves out ("Had a tough week"). `before` is the line before, already read, or null.
void spell_out(Line& line, const Line* before);

}  // namespace keepstone
