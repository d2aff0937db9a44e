#pragma once

#include <optional>
#include <string_view>

#include "harvest/ledger.h"
#include "memory/door.h"

// The owner's own pages, which are items. One with a generated page's name is that page's notes.

namespace keepstone {

/// All versions of the page with this name have it, whatever the name's case or accents.
[[nodiscard]] Origin own_page_origin(const Store& store, std::string_view name);

/// Gives `page` its links and passes it through the scan at the door.
[[nodiscard]] DoorCounts prepare_own_page(Body& page, bool keep_secrets);

/// Stores a prepared page as the next version of `earlier`, and no more open than that.
[[nodiscard]] Result<Id> record_own_page(Ledger& ledger, const Origin& origin,
                                         const Earlier& earlier, Body page);

}  // namespace keepstone
