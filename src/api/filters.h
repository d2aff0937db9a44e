#pragma once

#include <vector>

#include "api/operation.h"
#include "memory/items.h"

namespace keepstone {

/// `own`, then the filters that recall, list and forget share.
[[nodiscard]] std::vector<Parameter> with_filters(std::vector<Parameter> own);

[[nodiscard]] bool has_a_filter(const Request& request);

/// The option `now` where the operation has it, or else the clock.
[[nodiscard]] Result<Time> now_of(const Call& call);

/// Reads those filters, and `now` and `as_of` where the operation has them.
[[nodiscard]] Result<Filter> filter_of(const Call& call, Mind& mind);

inline constexpr Parameter kRestricted{"restricted", Parameter::Type::flag, "",
                                       "Include restricted items"};
inline constexpr Parameter kPrivacy{.name = "privacy",
                                    .placeholder = "CLASS",
                                    .about = "Who may read it; private unless given",
                                    .choices = kPrivacyNames};
inline constexpr Parameter kNoEmbed{"no_embed", Parameter::Type::flag, "",
                                    "Leave the vectors for `keepstone embed`"};

inline constexpr Parameter kKeepSecrets{"keep_secrets", Parameter::Type::flag, "",
                                        "Do not mask API keys, tokens and private keys"};

}  // namespace keepstone
