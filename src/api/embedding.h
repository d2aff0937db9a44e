#pragma once

#include <cstdint>

#include "api/operation.h"

namespace keepstone {

/// Embeds the passages in `range` that have no vector, and says how many. The model is
/// loaded, or downloaded, only if there are any.
[[nodiscard]] Result<std::int64_t> embed_waiting(Call& call, Mind& mind, PassageRange range = {});

/// The same for the whole of the call's mind, which need not exist. Fails with `busy` while another
/// call is doing this.
[[nodiscard]] Result<std::int64_t> embed_whole_mind(Call& call);

/// Embeds after a write, unless the request says `no_embed`. The text is stored by then, so a
/// missing model is only a notice. What would take long is left to an `embed` that is under way.
[[nodiscard]] Result<std::int64_t> embed_after_write(Call& call, Mind& mind,
                                                     PassageRange range = {});

/// The same, for a change that has happened and must be reported as done: any failure is a notice.
void embed_or_notice(Call& call, Mind& mind, PassageRange range);

/// The number that the next passage will take. Outside a transaction.
[[nodiscard]] Result<PassageNumber> next_passage(Mind& mind);

/// Suggests the multilingual model, if the chosen one is English and the text from passage `first`
/// on is often not.
[[nodiscard]] Result<void> advise_on_language(Call& call, Mind& mind, PassageNumber first);

}  // namespace keepstone
