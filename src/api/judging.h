#pragma once

#include "api/operation.h"
#include "facts/comparison.h"
#include "models/language_model.h"

namespace keepstone {

/// The home's models, less the embedder if the request says `no_embed`.
[[nodiscard]] inline Judges judges_of(Call& call) {
  return {call.request.flag("no_embed") ? nullptr : &call.home.model(), &call.home.entailer(),
          call.home.settings().my_name};
}

/// Asked afresh for each prompt, so that a withdrawal stops a run that is under way.
[[nodiscard]] inline ProviderReach reach_in(Mind& mind) {
  return [&mind](std::string_view provider) {
    return Policy::load(mind)
        .transform([&](const Policy& policy) { return policy.reach(ConsentKind::cloud, provider); })
        .value_or(Privacy::public_);
  };
}

}  // namespace keepstone
