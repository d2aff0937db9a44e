#pragma once

#include "api/operation.h"

// What the audit keeps of a call. Only flags, fixed words, counts, ids and names are taken, so no
// operation can put a query or remembered text into it.

namespace keepstone {

/// Found in the reply itself, so that no operation can forget to declare one.
[[nodiscard]] std::vector<Id> items_disclosed_in(const Json& reply);

void describe_request(const Operation& operation, const Request& request, Access& entry);
/// `disclosed` is from `items_disclosed_in`.
void describe_reply(const Request& request, const Json& reply, std::span<const Id> disclosed,
                    Access& entry);

}  // namespace keepstone
