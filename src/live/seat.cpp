#include "live/seat.h"

namespace keepstone {

Farewell farewell_for(const Error& error) {
  switch (error.code) {
    case Errc::usage:
    case Errc::invalid_input: return {Parting::bad_message, error.message};
    case Errc::forbidden: return {Parting::restricted, error.message};
    case Errc::not_found: return {Parting::no_mind, "There is no such mind yet."};
    case Errc::too_large: return {Parting::too_large, error.message};
    case Errc::over_limit: return {Parting::try_again, error.message};
    default:
      return {Parting::try_again, "The page cannot be read now. `keepstone status` says why."};
  }
}

}  // namespace keepstone
