#include "http/changes.h"

#include <array>

#include "api/operation.h"
#include "memory/decisions.h"

namespace keepstone {

Result<Json> answer_changes(Home& home, const Json& input) {
  static constexpr std::array kKeys = {Parameter{.name = "mind", .placeholder = "NAME"}};
  const Request request = TRY(Request::check(input, kKeys));
  const std::string name = request.has("mind") ? request.text("mind") : std::string(kPersonalMind);
  const MindFiles files = TRY(MindFiles::in(home.path(), name));
  Position events = 0;
  if (Mind::exists(files)) {
    Task quiet;
    Session session(home, files.name, Lane::reading);
    TRY(session.read(quiet, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
      const Transaction snapshot = TRY(mind.read());
      events = TRY(mind.store().log.last());
      return {};
    }));
  }
  return Json{{"events", events}};
}

}  // namespace keepstone
