#pragma once

#include <cstdint>

#include "api/operation.h"

namespace keepstone {

/// Embeds the passages in `range` that have no vector, and says how many. The model is
/// loaded, or downloaded, only if there are any.
[[nodiscard]] Result<std::int64_t> embed_waiting(Call& call, Mind& mind, PassageRange range = {});

/// The same after a write, unless the request says `no_embed`. The text is stored by then, so a
/// missing model is only a notice.
[[nodiscard]] Result<std::int64_t> embed_after_write(Call& call, Mind& mind,
                                                     PassageRange range = {});

/// Suggests the multilingual model, if the chosen one is English and the text from passage `first`
/// on is often not.
[[nodiscard]] Result<void> advise_on_language(Call& call, Mind& mind, PassageNumber first);

}  // namespace keepstone
