#pragma once

#include "keepstone_bridge.h"

// A Yjs document, for one thread at a time. Offsets are in UTF-16, and bytes in the v1 encoding.
extern "C" {

struct KsYDoc;

/// `client` marks what `ks_ydoc_splice` writes, and has at most 53 bits.
KsYDoc* ks_ydoc_new(std::uint64_t client);
void ks_ydoc_free(KsYDoc* doc);

KsBuffer* ks_ydoc_text(const KsYDoc* doc, KsBytes name);
bool ks_ydoc_splice(KsYDoc* doc, KsBytes name, std::uint32_t at, std::uint32_t removed,
                    KsBytes inserted);

KsBuffer* ks_ydoc_state_vector(const KsYDoc* doc);
KsBuffer* ks_ydoc_update_since(const KsYDoc* doc, KsBytes state_vector);
/// 0 if the document had all of it, and 1 if not. After -1 it may have taken a part.
/// It decodes nested values by recursion, so check first that the update holds only text.
std::int32_t ks_ydoc_apply(KsYDoc* doc, KsBytes update);
}
