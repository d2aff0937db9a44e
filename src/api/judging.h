#pragma once

#include "api/operation.h"
#include "facts/comparison.h"

namespace keepstone {

/// The home's models, less the embedder if the request says `no_embed`.
[[nodiscard]] inline Judges judges_of(Call& call) {
  return {call.request.flag("no_embed") ? nullptr : &call.home.model(), &call.home.entailer(),
          call.home.settings().my_name};
}

}  // namespace keepstone
