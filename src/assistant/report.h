#pragma once

#include "assistant/tools.h"

namespace keepstone {

/// A Markdown report of what memory holds on a topic: dated quotations with their ids, and no
/// sentence of a model's. It stays in the mind, where `forget` reaches it.
[[nodiscard]] Result<Deed> write_report(const Assistant& assistant, const std::string& topic,
                                        const Item& request);

}  // namespace keepstone
