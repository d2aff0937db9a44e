#pragma once

#include <vector>

#include "api/operation.h"
#include "memory/selection.h"

namespace keepstone {

/// `own`, then the filters that recall, list and forget share.
[[nodiscard]] std::vector<Parameter> with_filters(std::vector<Parameter> own);

[[nodiscard]] bool has_a_filter(const Request& request);

/// The option `now` where the operation has it, or else the clock.
[[nodiscard]] Result<Time> now_of(const Call& call);

/// Reads those filters, and `now` and `as_of` where the operation has them.
[[nodiscard]] Result<Filter> filter_of(const Call& call, Mind& mind);

/// `own`, then the ids, `matching` and filters that choose what to forget or refile.
[[nodiscard]] std::vector<Parameter> with_selection(std::vector<Parameter> own);
/// Fails unless the request chooses something, so that it never widens to everything by accident.
[[nodiscard]] Result<void> check_selection(const Request& request);
/// For the owner it includes restricted items.
[[nodiscard]] Result<Selection> selection_of(const Call& call, Mind& mind);

/// The class under which the caller files what it brings. Fails if that is more open than the
/// caller may choose.
[[nodiscard]] Result<Privacy> privacy_to_file(const Call& call);

inline constexpr Parameter kYes{"yes", Parameter::Type::flag, "", "Do not ask"};
inline constexpr Parameter kDryRun{"dry_run", Parameter::Type::flag, "",
                                   "Only say what would happen"};
inline constexpr Parameter kPersonal{
    "personal", Parameter::Type::flag, "",
    "Keep it in the personal mind, even if its folder is bound to another"};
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
