#pragma once

#include "keepstone_bridge.h"

extern "C" {

/// A QR code's rows, with no border: '#' for dark, ' ' for light, and a newline after each. Null if
/// the text is too long for one.
KsBuffer* ks_qr_code(KsBytes text);
}
